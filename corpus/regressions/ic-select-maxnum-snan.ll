; report: https://github.com/llvm/llvm-project/issues/170486
; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: f(a signaling NaN) must give 1.0; the compiled code gives poison, or a NaN (22)
; fault: A select becomes maxnum, which keeps nnan for an operand that was not chosen, or in 22 may pass a signaling NaN on.
; found-by: mutants of LLVM's tests
; unclear: It needs a signaling NaN. The text on maxnum gives a NaN for one, but any operation may treat it as quiet.

define float @f(float %x) {
  %above = fcmp ogt float %x, 1.0
  %floor = select nnan nsz i1 %above, float %x, float 1.0
  ret float %floor
}
