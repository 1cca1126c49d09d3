; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(-1) must give 1; the compiled code gives -3
; fault: An i32 result that is returned zero-extended is used by 32-bit instructions, which need it sign-extended.
; tracker: no report was found
; found-by: a campaign
; unclear: zeroext extends "to the extent required by the target's ABI", and this ABI sign-extends every 32-bit value.

define i32 @f(i32 signext %x) {
  %same = call zeroext i32 @pass(i32 signext %x)
  %r = call i32 @llvm.abs.i32(i32 %same, i1 false)
  ret i32 %r
}
define zeroext i32 @pass(i32 signext %x) noinline {
  ret i32 %x
}
declare i32 @llvm.abs.i32(i32, i1)
