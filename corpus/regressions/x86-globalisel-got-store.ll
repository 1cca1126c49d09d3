; report: none; found by irrefute
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O0 -global-isel -global-isel-abort=0
; wrong-in: 22
; right-in: 13 14 15 16 19
; witness: f(0) must store 0; the compiled code traps (SIGSEGV)
; fault: GlobalISel stores to the offset of the global's GOT entry as if that were the global's address.

@out = global i8 0

define void @f(i8 %x) {
  store i8 %x, ptr @out
  ret void
}
