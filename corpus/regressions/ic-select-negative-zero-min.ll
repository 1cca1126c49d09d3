; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15
; right-in: 16 19 22 23
; witness: f(0.0) must give 0.0; the compiled code gives -0.0
; fault: A select is taken for a minimum although its zero has the other sign than the compare's.

define half @f(half %x) {
  %positive = fcmp ogt half %x, 0.0
  %r = select i1 %positive, half -0.0, half %x
  ret half %r
}
