; report: https://github.com/llvm/llvm-project/pull/199261
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O0 -global-isel -global-isel-abort=0
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: f(p, 0) must store 3; the compiled code stores 2^64 + 3
; fault: GlobalISel saves the carry with setb and restores it with cmpb $1, which inverts it.
; found-by: mutants of LLVM's tests

define void @f(ptr %p, i64 %x) {
  %wide = zext i64 %x to i128
  %sum = add i128 %wide, 3
  store i128 %sum, ptr %p
  ret void
}
