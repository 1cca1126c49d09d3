; report: https://github.com/llvm/llvm-project/issues/170486
; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22
; right-in:
; witness: f(sNaN, 0.0) must give a zero; the compiled code gives NaN (22) or poison
; fault: A select becomes minnum, which looks at the arm that was not chosen.

define half @f(half %a, half %b) {
  %less = fcmp olt half %a, %b
  %r = select nnan nsz i1 %less, half %a, half %b
  ret half %r
}
