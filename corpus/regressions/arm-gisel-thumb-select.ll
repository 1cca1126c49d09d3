; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2 -mattr=+thumb-mode -global-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with ptr %v6 = object0, i1 %v5 = false, object0 = 64 bytes, align 64: 64 times 00, the result: the source has null, and the target has 0x64174000
; fault: In Thumb, a null pointer becomes an instruction that gives something else.
; tracker: no report was found
; found-by: a campaign on one target

define ptr @f(ptr %v6, i1 %v5) {
  %v0 = select i1 %v5, ptr %v6, ptr null
  ret ptr %v0
}
