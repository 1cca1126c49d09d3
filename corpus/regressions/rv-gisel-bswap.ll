; report: https://github.com/llvm/llvm-project/issues/199386
; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2 -global-isel
; wrong-in: 19 22
; right-in: 23
; witness: with i64 %v1 = 8589934592, the result: the source has 33554432, and the target has 2199056809984
; fault: The expansion of bswap on 64 bits uses a wrong mask.
; found-by: a campaign on one target

declare i64 @llvm.bswap.i64(i64)

define i64 @f(i64 %v1) {
  %v5 = call i64 @llvm.bswap.i64(i64 %v1)
  ret i64 %v5
}
