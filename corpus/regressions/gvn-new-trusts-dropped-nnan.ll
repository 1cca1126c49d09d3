; stage: opt
; args: -passes=newgvn
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(NaN) must give 0.0; the compiled code gives a NaN
; fault: A call is given the number of one with nnan, so a test for a NaN is folded, and the flag is then dropped.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define float @f(float %x) {
  %promised = call nnan float @llvm.trunc.f32(float %x)
  %plain = call float @llvm.trunc.f32(float %x)
  %number = fcmp ord float %plain, 0.0
  %r = select i1 %number, float %promised, float 0.0
  ret float %r
}
declare float @llvm.trunc.f32(float)
