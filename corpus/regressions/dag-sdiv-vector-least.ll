; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 22
; right-in:
; witness: with <2 x i32> %v1 = <0, 2097152>, lane 1 of the result: the source has 32, and the target has -32
; fault: In a division by powers of two, every lane follows the first lane's test for a negative divisor.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define <2 x i32> @f(<2 x i32> %v1) {
  %v7 = sdiv <2 x i32> %v1, <i32 -2147483648, i32 65536>
  ret <2 x i32> %v7
}
