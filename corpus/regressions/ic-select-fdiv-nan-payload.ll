; report: https://github.com/llvm/llvm-project/pull/83200
; stage: opt
; args: -passes=instcombine
; wrong-in: 14 15 16
; right-in: 13 19 22 23
; witness: f(NaN, 0.0, false) must give that NaN's bits; the compiled code may give another NaN
; fault: A select sinks into a division by 1.0, which need not keep a NaN's bits.

define half @f(half %x, half %y, i1 %c) {
  %q = fdiv half %x, %y
  %r = select i1 %c, half %q, half %x
  ret half %r
}
