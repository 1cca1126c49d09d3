; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(false, poison, 0.0) must return; the compiled code is undefined
; fault: A select's arm of a class that is not demanded is dropped, but the call that uses it keeps noundef.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define nofpclass(inf) float @f(i1 %c, float %x, float %sign) {
  %v = select i1 %c, float %x, float 0x7FF0000000000000
  %r = call noundef float @llvm.copysign.f32(float %v, float %sign)
  ret float %r
}
declare float @llvm.copysign.f32(float, float)
