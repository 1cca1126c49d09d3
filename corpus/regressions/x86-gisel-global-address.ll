; report: https://github.com/llvm/llvm-project/pull/170038
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2 -global-isel -global-isel-abort=0
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: f(0) must store to @g; the compiled code stores to its GOT entry
; fault: GlobalISel takes the address of a global's GOT entry for the global's.
; found-by: a campaign

@g = global i8 0

define void @f(i8 %x) {
  store i8 %x, ptr @g
  ret void
}
