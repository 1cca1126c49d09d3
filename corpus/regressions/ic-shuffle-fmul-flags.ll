; report: https://github.com/llvm/llvm-project/pull/201315
; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: f(<0.0, inf>) must give <0.0, inf>; the compiled code gives poison in the second lane
; fault: The lane that bypassed the multiplication is multiplied by one instead, and so comes under its ninf.
; found-by: mutants of LLVM's tests

define <2 x float> @f(<2 x float> nofpclass(nan) %v) {
  %scaled = fmul nnan ninf <2 x float> %v, <float 3.0, float 5.0>
  %mixed = shufflevector <2 x float> %scaled, <2 x float> %v, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %mixed
}
