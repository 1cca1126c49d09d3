; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with <8 x double> %v0 = <0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0>, <8 x double> %v1 = <0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0>, <8 x i1> %v2 = <false, false, false, false, false, false, false, false>, <8 x i8> %v5 = <0, 0, 0, 0, 0, 0, 1, 0>, lane 6 of the result: the source has 0, and the target has 1
; fault: The lanes of a vector of i1 on the stack are passed in one order and read in another.
; tracker: no report was found
; found-by: a campaign on one target

define <8 x i8> @f(<8 x double> %v0, <8 x double> %v1, <8 x i1> %v2, <8 x i8> %v5) {
  %v6 = select <8 x i1> %v2, <8 x i8> %v5, <8 x i8> zeroinitializer
  ret <8 x i8> %v6
}
