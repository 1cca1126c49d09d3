; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i64 %0 = 0, the result: the source has -7, and the target has -4294967303
; fault: A comparison is merged into a subtraction of the swapped operands, and keeps its condition.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define i64 @f(i64 %0) {
  %2 = sub i64 -7, %0
  ret i64 %2
}
