; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; wrong-in: 22 23
; right-in:
; witness: with half %v1 = 0.0, ptr %v4 = object0+1, byte 2 of object0 at the end: the source has 80, and the target has 00
; fault: A half at a negative offset is stored as a float.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define fastcc void @f(half %v1, ptr %v4) {
  %v5 = getelementptr i8, ptr %v4, i64 -1
  store half %v1, ptr %v5, align 1
  ret void
}
