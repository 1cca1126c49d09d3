; stage: llc
; args: -mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=ilp32d -O2
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: with i64 %v0 = 1, the result: the source has -9223372036854775805, and the target has 8589934595
; fault: The upper word of a product of masked values is not computed.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define i64 @f(i64 %v0) {
  %v4 = and i64 %v0, -9223372036854775805
  %v30 = mul i64 %v4, -9223372036854775805
  ret i64 %v30
}
