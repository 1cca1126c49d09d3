; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O0 -mattr=+thumb-mode -mattr=+no-movt -global-isel
; wrong-in: 22 23
; right-in:
; witness: with i16 %v22 = 0, the result: the source has -1570, and the target has -24982
; fault: In Thumb without movt, a constant is loaded wrongly.
; tracker: no report was found
; found-by: a campaign on one target

define i16 @f(i16 %v22) {
bb0:
  br i1 true, label %bb1, label %bb2

bb1:
  ret i16 -1570

bb2:
  ret i16 %v22
}
