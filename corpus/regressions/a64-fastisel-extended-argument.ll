; report: https://github.com/llvm/llvm-project/issues/205830
; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -fast-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i1 %v0 = false, the result: the source has 0, and the target has -2918049047744872448
; fault: An argument that the caller has extended to 32 bits is taken as extended to 64.
; found-by: a campaign on one target

define i64 @f(i1 signext %v0) {
  %v2 = sext i1 %v0 to i64
  ret i64 %v2
}
