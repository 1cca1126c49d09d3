; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: with <2 x i64> %v0 = <0, 0>, <2 x i64> %v2 = <0, 0>, lane 0 of the result: the source has 0, and the target has -4294967296
; fault: A shift of 64-bit lanes by a masked amount is folded to a constant.
; tracker: no report was found
; found-by: a campaign on one target

define <2 x i64> @f(<2 x i64> %v0, <2 x i64> %v2) {
  %v3 = and <2 x i64> %v2, splat (i64 -17592186044416)
  %v4 = shl <2 x i64> %v0, %v3
  ret <2 x i64> %v4
}
