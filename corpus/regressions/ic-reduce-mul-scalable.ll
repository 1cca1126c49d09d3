; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: <vscale x 1 x i1> %v3 = <true>: the result: the source has -1, and the target has 1
; fault: A product of -1 lanes is taken to have an even count.
; found-by: a campaign

define i8 @f(<vscale x 1 x i1> %v3) {
  %v4 = sext <vscale x 1 x i1> %v3 to <vscale x 1 x i8>
  %v5 = call i8 @llvm.vector.reduce.mul.nxv1i8(<vscale x 1 x i8> %v4)
  ret i8 %v5
}

declare i8 @llvm.vector.reduce.mul.nxv1i8(<vscale x 1 x i8>)
