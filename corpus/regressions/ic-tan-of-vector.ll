; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0.0, 0.0>) must give <0.0, 0.0>; the compiled code calls tanl with a vector, which is undefined
; fault: A quotient of the sine and the cosine of a vector becomes a call of tanl, which takes a long double.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <2 x float> @f(<2 x float> %x) {
  %sin = call <2 x float> @llvm.sin.v2f32(<2 x float> %x)
  %cos = call <2 x float> @llvm.cos.v2f32(<2 x float> %x)
  %r = fdiv reassoc <2 x float> %sin, %cos
  ret <2 x float> %r
}
declare <2 x float> @llvm.sin.v2f32(<2 x float>)
declare <2 x float> @llvm.cos.v2f32(<2 x float>)
