; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r5 -mattr=+msa,+fp64 -O2
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: f(p) on negative NaNs must clear their signs; the compiled code keeps them
; fault: fabs is selected as fmax_a of a value with itself, which does not clear the sign of a NaN.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define void @f(ptr %p) {
  %x = load <4 x float>, ptr %p
  %r = call <4 x float> @llvm.fabs.v4f32(<4 x float> %x)
  store <4 x float> %r, ptr %p
  ret void
}
declare <4 x float> @llvm.fabs.v4f32(<4 x float>)
