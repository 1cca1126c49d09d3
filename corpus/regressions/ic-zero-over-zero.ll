; report: https://github.com/llvm/llvm-project/pull/202482
; stage: opt
; args: -passes=instcombine
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(false, 0.0) must give a NaN; the compiled code gives 0.0
; fault: Zero divided by a value that is no NaN is folded to a zero, although the divisor may be zero too.
; found-by: a further campaign on LLVM 23
; from-c: yes

define float @f(i1 %b, float %y) {
  %x = uitofp i1 %b to float
  %quotient = fdiv float 0.0, %x
  %r = fmul float %quotient, %y
  ret float %r
}
