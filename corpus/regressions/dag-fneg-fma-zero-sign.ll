; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -mcpu=neoverse-v2
; wrong-in: 16 19 22 23
; right-in:
; witness: with half %v2 = -1.0, half %v4 = -1.0, half %v7 = -1.0, the result: the source has -0.0, and the target has 0.0
; fault: A negated fma becomes one instruction that negates the operands, which changes the sign of a zero.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define half @f(half %v2, half %v4, half %v7) {
  %v9 = call half @llvm.fma.f16(half %v4, half %v2, half %v7)
  %v10 = fneg half %v9
  ret half %v10
}

declare half @llvm.fma.f16(half, half, half)
