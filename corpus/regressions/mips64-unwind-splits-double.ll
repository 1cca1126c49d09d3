; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with double %x = 0.0, the target is undefined: the callee-saved register $f25 is not preserved after unwinding
; fault: A saved double is described as two registers of four bytes.
; tracker: no report was found
; found-by: a campaign on one target

declare void @risky()

define double @f(double %x) {
  call void @risky()
  ret double %x
}
