; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(NaN) must give a NaN with a clear sign; the compiled code may give either sign
; fault: A call of copysign becomes copysignf and an fpext, which may give a NaN any sign.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23
; from-c: yes

define double @f(float %x) {
  %wide = fpext float %x to double
  %r = call double @copysign(double %wide, double 1.0)
  ret double %r
}
declare double @copysign(double, double)
