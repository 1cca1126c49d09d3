; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -O2
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: with the byte 222 at p, f(p) must give at most 3; the compiled code gives 222
; fault: An extension is folded through a freeze into a load of two bits, which takes the rest of the byte to be clear.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define i64 @f(ptr %p) {
  %bits = load i2, ptr %p
  %frozen = freeze i2 %bits
  %r = zext i2 %frozen to i64
  ret i64 %r
}
