; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(NaN) must give 0.0; the compiled code gives the NaN
; fault: The outer of two minimums is dropped, although it alone replaces a NaN.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define float @f(float %x) {
  %above = fcmp ogt float %x, 0.0
  %inner = select i1 %above, float 0.0, float %x
  %below = fcmp olt float %inner, 0.0
  %outer = select i1 %below, float %inner, float 0.0
  ret float %outer
}
