; stage: llc
; args: -mtriple=x86_64-linux-gnu -O0 -global-isel -global-isel-abort=0
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(p, 0) must leave byte 3 alone; the compiled code clears it
; fault: GlobalISel stores four bytes for an i24.
; tracker: no report was found
; found-by: a campaign

define void @f(ptr %p, i32 %x) {
  %low = trunc i32 %x to i24
  store i24 %low, ptr %p, align 4
  ret void
}
