; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2 -frame-pointer=all -global-isel
; wrong-in: 16 19 22 23
; right-in: 13 14 15
; witness: @last must get the value that was loaded; it gets what an SSE register held
; fault: A 16-bit general register is spilled with movss, whose encoding names an SSE register.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define void @f(ptr %p, i8 %x, i8 %y, i8 %z) {
  %first = call i8 @work(ptr %p, i8 %x, i8 %y, i8 %z)
  %spilled = load i16, ptr %p, align 2
  %second = call i8 @work(ptr %p, i8 %x, i8 %y, i8 %z)
  call void @next(i8 %first)
  call void @last(i16 %spilled)
  ret void
}
declare i8 @work(ptr, i8, i8, i8)
declare void @next(i8)
declare void @last(i16)
