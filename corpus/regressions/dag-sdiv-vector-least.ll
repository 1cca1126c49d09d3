; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 22
; right-in:
; witness: with <2 x i32> %v1 = <0, 2097152>, lane 1 of the result: the source has 32, and the target has -32
; fault: Beside a divisor of the least value, a positive power of two is taken for negative.
; found-by: a campaign on one target
; from-c: yes

define <2 x i32> @f(<2 x i32> %v1) {
  %v7 = sdiv <2 x i32> %v1, <i32 -2147483648, i32 65536>
  ret <2 x i32> %v7
}
