; stage: opt
; args: -passes=early-cse
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: with a NaN in a lane, f must give that NaN; the compiled code gives poison
; fault: A masked load is replaced by an earlier one whose nofpclass it did not have.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <2 x float> @f(ptr %p, <2 x float> %rest) {
  %first = call nofpclass(nan) <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x float> %rest)
  %second = call <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x float> %rest)
  call void @observe(<2 x float> %first)
  ret <2 x float> %second
}
declare <2 x float> @llvm.masked.load.v2f32.p0(ptr, <2 x i1>, <2 x float>)
declare void @observe(<2 x float>)
