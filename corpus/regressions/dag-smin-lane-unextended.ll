; report: https://github.com/llvm/llvm-project/issues/221100
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<1, 0>) must give <0>; the compiled code gives <1>
; fault: A signed minimum of narrow lanes is scalarized, and tests the sign of a lane that was not sign-extended.
; found-by: mutants of LLVM's tests

define <1 x i2> @f(<2 x i2> %x) {
  %low = call <2 x i2> @llvm.smin.v2i2(<2 x i2> %x, <2 x i2> zeroinitializer)
  %r = call <1 x i2> @llvm.vector.extract.v1i2.v2i2(<2 x i2> %low, i64 0)
  ret <1 x i2> %r
}
declare <2 x i2> @llvm.smin.v2i2(<2 x i2>, <2 x i2>)
declare <1 x i2> @llvm.vector.extract.v1i2.v2i2(<2 x i2>, i64)
