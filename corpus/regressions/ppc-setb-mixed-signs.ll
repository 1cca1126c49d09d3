; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2 -mcpu=pwr10
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i64 %v0 = -1, i64 %v1 = 0, the result: the source has -1, and the target has 1
; fault: A signed and an unsigned comparison become one setb.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define i64 @f(i64 %v0, i64 %v1) {
  %v2 = icmp slt i64 %v0, %v1
  %v3 = icmp ult i64 %v1, %v0
  %v4 = zext i1 %v3 to i64
  %v5 = select i1 %v2, i64 -1, i64 %v4
  ret i64 %v5
}
