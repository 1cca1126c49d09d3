; A function has the name of its own helper.
; llvm: 22
; target: x86-64
; verdict: tested

define double @fmod(double %x, double %y) {
  %r = frem double %x, %y
  ret double %r
}
