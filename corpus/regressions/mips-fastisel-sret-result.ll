; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O0 -relocation-model=pic
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must leave p in $v0, as the o32 ABI says; the compiled code does not set it
; fault: The fast selector does not return the sret pointer.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; unclear: Only the ABI says that the sret pointer is returned; the Language Reference does not.

define void @f(ptr sret(i32) %out) {
  ret void
}
