; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2 -global-isel -global-isel-abort=0
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(0, 0, 0, 0, 1) must give 1; the compiled code divides by zero
; fault: GlobalISel splits an i128 argument between the last register and the stack, while a callee that falls back reads all of it from the stack.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define i128 @f(i8 %a, i8 %b, i8 %c, i128 %d, i128 %divisor) {
  %r = sdiv i128 1, %divisor
  ret i128 %r
}
