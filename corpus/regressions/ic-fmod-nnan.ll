; report: https://github.com/llvm/llvm-project/pull/199284
; stage: opt
; args: -passes=instcombine
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: f(-1) must give a NaN; the compiled code gives poison
; fault: A call of fmodf that cannot set errno becomes frem nnan, although a NaN operand still gives a NaN.
; found-by: mutants of LLVM's tests

declare float @fmodf(float, float)

define float @f(i32 %bits) {
  %odd = or i32 %bits, 1
  %x = bitcast i32 %odd to float
  %size = call float @llvm.fabs.f32(float %x)
  %huge = fcmp oeq float %size, 0x7FF0000000000000
  br i1 %huge, label %skip, label %divide
divide:
  %left = call float @fmodf(float %x, float 2.0)
  ret float %left
skip:
  ret float 0.0
}

declare float @llvm.fabs.f32(float)
