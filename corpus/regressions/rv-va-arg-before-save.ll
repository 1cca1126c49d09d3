; stage: llc
; args: -mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=ilp32d -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(1, 1) must give 1; the compiled code gives what the stack held
; fault: A variadic argument is loaded from its slot before its register has been saved there.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i128 @f(i8 %x, i8 %y) {
  %r = call i128 (i8, ...) @second(i8 %x, i8 %y)
  ret i128 %r
}
define internal i128 @second(i8 %x, ...) {
  %list = alloca [4 x i8], align 8
  call void @llvm.va_start(ptr %list)
  %y = va_arg ptr %list, i8
  %r = sext i8 %y to i128
  ret i128 %r
}
declare void @llvm.va_start(ptr)
