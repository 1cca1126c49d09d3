; stage: opt
; args: -passes=instcombine
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(0) must give 2.0; the compiled code may give -2.0
; fault: Only the sign bit of copysign's second operand is demanded, so it may become a zero, whose sign nsz leaves open.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

define half @f(i16 %x) {
  %odd = or i16 %x, 1
  %sign = bitcast i16 %odd to half
  %r = call nsz half @llvm.copysign.f16(half 2.0, half %sign)
  ret half %r
}
declare half @llvm.copysign.f16(half, half)
