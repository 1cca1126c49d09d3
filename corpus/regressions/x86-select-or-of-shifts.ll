; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: i8 %v1 = 0; i8 %v2 = 8: the result: the source has 1, and the target has 0
; fault: An or of two shifts loses the one that a select guards against.
; found-by: a campaign
; from-c: yes

define i8 @f(i8 %v1, i8 %v2) {
  %v4 = sub i8 8, %v2
  %v5 = lshr i8 1, %v4
  %v6 = shl i8 -1, %v2
  %.inv = icmp slt i8 %v1, 0
  %v7 = select i1 %.inv, i8 %v6, i8 0
  %v8 = or i8 %v5, %v7
  ret i8 %v8
}
