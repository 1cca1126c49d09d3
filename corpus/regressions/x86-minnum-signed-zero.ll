; report: https://github.com/llvm/llvm-project/issues/169122
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(0.0, -0.0) must give -0.0; the compiled code gives 0.0
; fault: minnum without nsz is lowered to minss, which does not put -0.0 below 0.0, as the Language Reference does from release 21.
; found-by: mutants of LLVM's tests
; from-c: yes
; unclear: The text orders the zeros, but that of the main branch warns that not all backends do, and not to rely on it.

define float @f(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}
declare float @llvm.minnum.f32(float, float)
