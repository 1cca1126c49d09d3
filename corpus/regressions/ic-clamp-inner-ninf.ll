; report: https://github.com/llvm/llvm-project/issues/143120
; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(-inf) must give 1.0; the compiled code gives poison
; fault: A clamp's outer compare is made to read the inner select, which its compare's ninf makes poison.
; found-by: mutants of LLVM's tests

define half @f(half %x) {
  %small = fcmp ninf olt half %x, 255.0
  %capped = select i1 %small, half %x, half 255.0
  %tiny = fcmp nnan olt half %x, 1.0
  %r = select i1 %tiny, half 1.0, half %capped
  ret half %r
}
