; report: https://github.com/llvm/llvm-project/pull/199177
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 19 22 23
; right-in:
; witness: f(1.0, 2^31) must give inf; the compiled code gives 0.0
; fault: An exponent of another width than int is passed to ldexpf as it is.
; found-by: a campaign
; from-c: yes
; unclear: The Language Reference defines the result, but says that not all targets support all types.

define float @f(float %x, i64 %exponent) {
  %r = call float @llvm.ldexp.f32.i64(float %x, i64 %exponent)
  ret float %r
}
declare float @llvm.ldexp.f32.i64(float, i64)
