; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(inf, 0.0) must give a NaN; the compiled code gives poison
; fault: A negation moves into a product, whose operands then come under its ninf.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define half @f(half %x, half %y) {
  %product = fmul half %x, %y
  %r = fneg ninf half %product
  ret half %r
}
