; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i64 %v0 = 0, i64 %v1 = 1, the result: the source has -1, and the target has 4294967295
; fault: A comparison is merged into a predicated instruction, which may leave the old flags.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define i64 @f(i64 %v0, i64 %v1) {
  %v3 = lshr i64 %v1, %v0
  %v4 = sub i64 0, %v3
  ret i64 %v4
}
