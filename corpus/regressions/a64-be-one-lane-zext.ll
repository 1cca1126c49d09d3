; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 16 19 22 23
; right-in: 13 14 15
; witness: with <1 x i16> %v0 = <1>, the result: the source has 1, and the target has 65536
; fault: The extension of one lane leaves it in the upper half.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define <1 x i32> @f(<1 x i16> %v0) {
  %v2 = zext <1 x i16> %v0 to <1 x i32>
  ret <1 x i32> %v2
}
