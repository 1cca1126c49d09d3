; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2 -global-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must give the first byte at p; the compiled code gives a byte of the stack
; fault: GlobalISel looks for a byval argument on the stack, although its first words come in registers.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i8 @f(ptr byval([2 x i64]) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
