; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with half %v0 = nan(0x7C01), half %v1 = 0.0, the result: the source has nan(0x7C01), and the target has nan(0x7E01)
; fault: copysign of half goes through float, which makes a signaling NaN quiet.
; tracker: no report was found
; found-by: a campaign on one target

declare half @llvm.copysign.f16(half, half)

define half @f(half %v0, half %v1) {
  %v2 = call half @llvm.copysign.f16(half %v0, half %v1)
  ret half %v2
}
