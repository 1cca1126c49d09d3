; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with <6 x float> %v1 = <0.0, nan(0x7F800001), 0.0, 0.0, 0.0, 0.0>, event 1: the source has the call @ext1(<0.0, nan(0x7F800001), 0.0, 0.0, 0.0, 0.0>), and the target has the call @ext1(<0.0, nan(0x7FC00001), 0.0, 0.0, 0.0, 0.0>)
; fault: A vector is built from floats by a conversion, which makes a signaling NaN quiet.
; tracker: no report was found
; found-by: a campaign on one target

define void @f(<6 x float> %v1) {
  %v2 = call i8 @ext1(<6 x float> %v1)
  ret void
}

declare i8 @ext1(<6 x float> %v2)
