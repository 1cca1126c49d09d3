; report: https://github.com/llvm/llvm-project/pull/70839
; stage: llc
; args: -mtriple=mips-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(1.0) must give 1; the compiled code gives 0
; fault: The library's long long result is read as if it had the intrinsic's result type.
; found-by: mutants of LLVM's tests
; unclear: The Language Reference defines the result, but says that not all targets support all types.

define i32 @f(float %x) {
  %r = call i32 @llvm.llround.i32.f32(float %x)
  ret i32 %r
}
declare i32 @llvm.llround.i32.f32(float)
