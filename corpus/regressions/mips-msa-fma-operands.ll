; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r5 -mattr=+msa,+fp64 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0.0, 0.0>) must give <3.0, 3.0>; the compiled code gives <6.0, 6.0>
; fault: fma(a, b, c) is selected as an fmadd that computes a + b * c.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; from-c: yes

define <2 x float> @f(<2 x float> %x) {
  %r = call <2 x float> @llvm.fma.v2f32(<2 x float> %x, <2 x float> <float 2.0, float 2.0>, <2 x float> <float 3.0, float 3.0>)
  ret <2 x float> %r
}
declare <2 x float> @llvm.fma.v2f32(<2 x float>, <2 x float>, <2 x float>)
