; stage: llc
; args: -mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=ilp32d -O2 -mattr=+v
; wrong-in: 22 23
; right-in: 14 15 16 19
; witness: with <2 x i8> %v1 = <0, 1>, lane 1 of the result: the source has false, and the target has true
; fault: A clamp and a truncation to i1 lose the clamp.
; tracker: no report was found
; found-by: a campaign on one target

define <2 x i1> @f(<2 x i8> %v1) {
  %v2 = call <2 x i8> @llvm.smax.v2i8(<2 x i8> %v1, <2 x i8> splat (i8 -1))
  %v3 = call <2 x i8> @llvm.smin.v2i8(<2 x i8> %v2, <2 x i8> zeroinitializer)
  %v4 = trunc <2 x i8> %v3 to <2 x i1>
  ret <2 x i1> %v4
}

declare <2 x i8> @llvm.smax.v2i8(<2 x i8>, <2 x i8>)
declare <2 x i8> @llvm.smin.v2i8(<2 x i8>, <2 x i8>)
