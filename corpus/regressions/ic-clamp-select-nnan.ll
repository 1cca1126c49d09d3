; report: https://github.com/llvm/llvm-project/pull/195787
; stage: opt
; args: -passes=instcombine
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(NaN) must give 1.0; the compiled code gives 255.0
; fault: The nnan of a clamp's outer select is taken to hold for its compare, whose operand is neither of its arms.
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23

define float @f(float %x) {
  %small = fcmp olt float %x, 255.0
  %capped = select i1 %small, float %x, float 255.0
  %tiny = fcmp ult float %x, 1.0
  %r = select nnan i1 %tiny, float 1.0, float %capped
  ret float %r
}
