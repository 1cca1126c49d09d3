; report: https://github.com/llvm/llvm-project/pull/215567
; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 22 23
; right-in:
; witness: with half %v6 = -1.0, the result: the source has -1, and the target has 18446744073709551615
; fault: A saturating conversion of half to i128 loses the sign in the upper word.
; found-by: a campaign on one target

define i128 @f(half %v6) {
  %v7 = call i128 @llvm.fptosi.sat.i128.f16(half %v6)
  ret i128 %v7
}

declare i128 @llvm.fptosi.sat.i128.f16(half)
