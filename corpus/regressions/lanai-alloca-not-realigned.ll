; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i64 %v14 = 0, { i64, i64 } %v15 = {0, 0}, the result: the source has local0, and the target has 0x22ffbfc8
; fault: The stack is never realigned for an alloca.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define ptr @f(i64 %v14, { i64, i64 } %v15) {
  %v3 = alloca [1 x i64], align 16
  ret ptr %v3
}
