; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(NaN) must give a NaN with a clear sign; the compiled code may give either sign
; fault: fabs moves before an fpext, which may give a NaN any sign.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define float @f(half %x) {
  %wide = fpext half %x to float
  %r = call float @llvm.fabs.f32(float %wide)
  ret float %r
}
declare float @llvm.fabs.f32(float)
