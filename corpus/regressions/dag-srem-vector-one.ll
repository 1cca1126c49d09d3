; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 22
; right-in:
; witness: with <2 x i8> %v0 = <0, 1>, lane 1 of the result: the source has 1, and the target has -7
; fault: In a division by powers of two, every lane follows the first lane's test for a divisor of 1.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes
; same-as: dag-sdiv-vector-least

define <2 x i8> @f(<2 x i8> %v0) {
  %v1 = srem <2 x i8> %v0, <i8 1, i8 8>
  ret <2 x i8> %v1
}
