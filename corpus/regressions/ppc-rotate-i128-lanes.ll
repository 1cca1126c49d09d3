; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with <2 x i128> %v3 = <0, 1>, lane 1 of the result: the source has -170141183460469231731687303715884105728, and the target has 1
; fault: A rotation of 128-bit lanes is dropped.
; tracker: no report was found
; found-by: a campaign on one target

define <2 x i128> @f(<2 x i128> %v3) {
  %v6 = call <2 x i128> @llvm.fshr.v2i128(<2 x i128> %v3, <2 x i128> %v3, <2 x i128> splat (i128 1))
  ret <2 x i128> %v6
}

declare <2 x i128> @llvm.fshr.v2i128(<2 x i128>, <2 x i128>, <2 x i128>)
