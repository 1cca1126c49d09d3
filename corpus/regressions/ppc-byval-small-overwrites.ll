; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with ptr %v0 = object0, i8 %v1 = 0, object0 = 64 bytes, align 64: 64 times 00, the target is undefined: the callee-saved register r30 is not preserved on return
; fault: A small byval argument is stored in a part of the caller's frame that the caller has not set aside.
; tracker: no report was found
; found-by: a campaign on one target

define i8 @f(ptr byval([3 x i16]) %v0, i8 %v1) {
  ret i8 %v1
}
