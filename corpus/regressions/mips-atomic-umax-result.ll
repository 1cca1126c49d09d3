; report: none; found by irrefute
; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 19 22
; right-in:
; witness: f(160) must give -96; the compiled code gives 160
; fault: The old value of an unsigned atomic maximum is taken to be sign-extended, but is zero-extended.

define i32 @f(i32 %start) {
  %word = alloca i32, align 4
  store i32 %start, ptr %word, align 4
  %old = atomicrmw umax ptr %word, i8 9 seq_cst
  %out = sext i8 %old to i32
  ret i32 %out
}
