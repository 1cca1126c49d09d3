; stage: llc
; args: -mtriple=mips-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(0) must give 0; the compiled code leaves junk in the result's registers
; fault: On big-endian O32, the words of an i64 that is passed inreg are shifted out of their registers.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23

define i64 @f(i64 inreg %x) {
  ret i64 %x
}
