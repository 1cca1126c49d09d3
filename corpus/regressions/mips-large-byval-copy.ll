; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(1) must pass a copy whose first byte is 1; the compiled code passes another byte
; fault: The first words of a large byval argument are loaded after the stack pointer has moved, at their old offsets.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define void @f(i8 %x) {
  %big = alloca [65536 x i8], align 8
  store i8 %x, ptr %big
  call void @use(ptr byval([65536 x i8]) align 8 %big)
  ret void
}
declare void @use(ptr byval([65536 x i8]) align 8)
