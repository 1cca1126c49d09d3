; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2 -fast-isel -relocation-model=pic
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(1, 2) must give true; the compiled code gives false
; fault: The fast selector shifts by an i1 without clearing the rest of its register.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

define i1 @f(i32 %x, i32 %y) {
  %bit = trunc i32 %x to i1
  %amount = trunc i32 %y to i1
  %r = shl i1 %bit, %amount
  ret i1 %r
}
