; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: with <4 x i8> %b = <0, 0, 0, -1>, lane 3 of the result: the source has -65025, and the target has -255
; fault: A product of extended lanes takes the wrong half of an operand.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define <4 x i64> @f(<4 x i8> %b) {
  %y = zext <4 x i8> %b to <4 x i64>
  %rest = sub <4 x i64> zeroinitializer, %y
  %q = mul <4 x i64> %y, %rest
  ret <4 x i64> %q
}
