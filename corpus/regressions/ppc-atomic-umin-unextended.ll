; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i8 %v1 = 0, ptr %v2 = object0, byte 0 of object0 at the end: the source has 00, and the target has 80
; fault: The operand of an unsigned minimum of bytes is compared unextended.
; tracker: no report was found
; found-by: a campaign on one target

define void @f(i8 %v1, ptr %v2) {
  %v3 = atomicrmw umin ptr %v2, i8 %v1 monotonic, align 1
  ret void
}
