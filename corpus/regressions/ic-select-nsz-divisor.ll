; stage: opt
; args: -passes=instcombine
; wrong-in: 15 16 19 22 23
; right-in: 13 14
; witness: f(1.0, 0.0, true) must give inf; the compiled code may give -inf
; fault: A select moves into a divisor and keeps nsz, so the sign of a zero there, and with it that of an infinity, is left open.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define float @f(float %x, float %y, i1 %divide) {
  %quotient = fdiv float %x, %y
  %r = select nnan nsz i1 %divide, float %quotient, float %x
  ret float %r
}
