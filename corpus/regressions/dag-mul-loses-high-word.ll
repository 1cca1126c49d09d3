; stage: llc
; args: -mtriple=riscv32-linux-gnu -O2
; wrong-in: 19 22
; right-in: 13 14 15 16
; witness: with i64 %v0 = 1, the result: the source has -9223372036854775805, and the target has 8589934595
; fault: The upper word of a product of masked values is not computed.

define i64 @f(i64 %v0) {
  %v4 = and i64 %v0, -9223372036854775805
  %v30 = mul i64 %v4, -9223372036854775805
  ret i64 %v30
}
