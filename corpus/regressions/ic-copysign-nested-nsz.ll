; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19
; right-in: 22 23
; witness: f(-1.0, 2.0, 0.0) must give 1.0; the compiled code may give -1.0
; fault: The outer copysign reads the inner one's sign operand, and keeps its own nsz.

define half @f(half %x, half %y, half %sign) {
  %inner = call half @llvm.copysign.f16(half %y, half %sign)
  %r = call nsz half @llvm.copysign.f16(half %x, half %inner)
  ret half %r
}

declare half @llvm.copysign.f16(half, half)
