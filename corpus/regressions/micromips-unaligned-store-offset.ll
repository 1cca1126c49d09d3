; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -mattr=+micromips,+soft-float -O2
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(-1, 0) must give -1; the compiled code gives what was on the stack
; fault: The frame offset of swl and swr does not fit in their 12 bits, and is cut short.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; from-c: yes

define i8 @f(i64 %x, i32 %i) {
  %buffer = alloca [2048 x i8], align 1
  %far = getelementptr i8, ptr %buffer, i32 2032
  store volatile i64 %x, ptr %far, align 1
  %byte = getelementptr i8, ptr %far, i32 %i
  %r = load volatile i8, ptr %byte
  call void @use()
  ret i8 %r
}
declare void @use()
