; report: https://github.com/llvm/llvm-project/pull/187532
; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; wrong-in: 22 23
; right-in:
; witness: with half %v0 = 6e-08, the result: the source has true, and the target has false
; fault: The class of a half is tested after it has been extended to a float.
; found-by: a campaign on one target
; from-c: yes

declare half @llvm.fabs.f16(half)

define i1 @f(half %v0) {
  %v1 = call half @llvm.fabs.f16(half %v0)
  %v2 = fcmp ult half %v1, 0xH0400
  ret i1 %v2
}
