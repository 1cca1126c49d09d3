; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(inf, 0.0, 0.0) must give a NaN; the compiled code gives poison
; fault: To absorb a negation, a sum's operand is rebuilt with the sum's flags in place of its own.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define half @f(half %x, half %y, half %z) {
  %minus = fsub half -0.0, %x
  %product = fmul half %minus, %y
  %r = fadd ninf half %product, %z
  ret half %r
}
