; stage: llc
; args: -mtriple=mips-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must give byte 16 at p; the compiled code gives a byte of the stack
; fault: The caller aligns the part of a byval argument that goes on the stack, and the callee expects it right after the part in registers.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i8 @f(ptr %p) {
  %r = call i8 @pick(ptr byval([4 x i64]) align 32 %p)
  ret i8 %r
}
define internal i8 @pick(ptr byval([4 x i64]) align 32 %p) {
  %at = getelementptr i8, ptr %p, i32 16
  %r = load i8, ptr %at
  ret i8 %r
}
