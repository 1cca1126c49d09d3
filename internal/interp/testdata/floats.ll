declare half @llvm.fabs.f16(half)
declare half @llvm.minnum.f16(half, half)
declare half @llvm.minimum.f16(half, half)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)
declare double @llvm.sin.f64(double)
declare i8 @llvm.fptosi.sat.i8.f32(float)

; run keeps_bits(nan(0x7C01)) => returned half nan(0xFC01)
define half @keeps_bits(half %x) {
  %a = call half @llvm.fabs.f16(half %x)
  %n = fneg half %a
  %r = select i1 true, half %n, half 0.0
  ret half %r
}

; run flagged(<1, nan, inf, 65504>) => returned <4 x half> <2.0, poison, poison, poison>
define <4 x half> @flagged(<4 x half> %x) {
  %r = fadd nnan ninf <4 x half> %x, %x
  ret <4 x half> %r
}

; run to_int(<-128.9, 128, nan>) => returned <3 x i8> <-128, poison, poison>
define <3 x i8> @to_int(<3 x float> %x) {
  %r = fptosi <3 x float> %x to <3 x i8>
  ret <3 x i8> %r
}
; run saturated(1e9) => returned i8 127
; run saturated(nan) => returned i8 0
define i8 @saturated(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}

; Through float, this would be a tie and round down.
; run narrow(0x3FF0020000000001) => returned half 1.001
define half @narrow(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}
; run from_int(1152921573326323713) => returned float 1.1529216e+18
define float @from_int(i64 %x) {
  %r = uitofp i64 %x to float
  ret float %r
}

; run unfused(1.0000000009313226) => returned double 1.862645149230957e-09
define double @unfused(double %x) {
  %m = fmul double %x, %x
  %r = fadd double %m, -1.0
  ret double %r
}

; run class(nan) => returned half poison
define half @class(half nofpclass(nan) %x) {
  ret half %x
}

; exhaust times_one() => agrees
define half @src_times_one(half %x) {
  %r = fmul half %x, 1.0
  ret half %r
}
define half @tgt_times_one(half %x) {
  ret half %x
}

; exhaust adds_operation() => differs: value
define half @src_adds_operation(half %x) {
  ret half %x
}
define half @tgt_adds_operation(half %x) {
  %r = fmul half %x, 1.0
  ret half %r
}

; exhaust through_float() => agrees
define bfloat @src_through_float(bfloat %x) {
  %w = fpext bfloat %x to float
  %q = fdiv float %w, %w
  %r = fptrunc float %q to bfloat
  ret bfloat %r
}
define bfloat @tgt_through_float(bfloat %x) {
  %r = fdiv bfloat %x, %x
  ret bfloat %r
}

; compare nan_sign(0) => differs: value
define half @src_nan_sign(half %x) {
  %q = fdiv half %x, %x
  %r = call half @llvm.fabs.f16(half %q)
  ret half %r
}
define half @tgt_nan_sign(half %x) {
  %r = fdiv half %x, %x
  ret half %r
}

; compare nan_payload(0) => differs: value
; compare nan_payload(nan(0x7C01)) => agrees
define half @src_nan_payload(half %x) {
  %r = fdiv half %x, %x
  ret half %r
}
define half @tgt_nan_payload(half %x) {
  ret half 0xHFE01
}

; exhaust nsz() => agrees
define half @src_nsz(half %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}
define half @tgt_nsz(half %x) {
  ret half %x
}
; exhaust signed_zero() => differs: value: the result: the source has 0.0, and the target has -0.0
define half @src_signed_zero(half %x) {
  %r = fadd half %x, 0.0
  ret half %r
}
define half @tgt_signed_zero(half %x) {
  ret half %x
}

; compare@19 zeros(0, -0) => agrees
; compare@22 zeros(0, -0) => differs: value
; compare@19 zeros(1, nan(0x7C01)) => agrees
define half @src_zeros(half %x, half %y) {
  %r = call half @llvm.minnum.f16(half %x, half %y)
  ret half %r
}
define half @tgt_zeros(half %x, half %y) {
  ret half %x
}

; compare split(1.0000001) => agrees
define float @src_split(float %x) {
  %r = call float @llvm.fmuladd.f32(float %x, float %x, float -1.0)
  ret float %r
}
define float @tgt_split(float %x) {
  %m = fmul float %x, %x
  %r = fadd float %m, -1.0
  ret float %r
}
; compare may_split(1.001) => differs: value
define float @src_may_split(float %x) {
  %r = call float @llvm.fma.f32(float %x, float %x, float -1.0)
  ret float %r
}
define float @tgt_may_split(float %x) {
  %r = call float @llvm.fmuladd.f32(float %x, float %x, float -1.0)
  ret float %r
}

; compare reassoc(1) => agrees on the choices tried
; compare reassoc(1e-20) => inconclusive
define float @src_reassoc(float %x) {
  %a = fadd reassoc float %x, 1.0
  %r = fsub reassoc float %a, 1.0
  ret float %r
}
define float @tgt_reassoc(float %x) {
  ret float %x
}

; compare libm() => inconclusive
define double @src_libm() {
  %r = call double @llvm.sin.f64(double 1.0)
  ret double %r
}
define double @tgt_libm() {
  ret double 0x3FEAED548F090CEF
}

; compare flushed(1) => agrees
; compare flushed(0x00000001) => inconclusive
define float @src_flushed(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 0.5
  %twice = fadd float %r, %x
  ret float %twice
}
define float @tgt_flushed(float %x) {
  %tiny = fcmp olt float %x, 0.5
  %r = select i1 %tiny, float 0.0, float 1.5
  ret float %r
}

; run pair(1) => error: the type ppc_fp128 is not modelled
define ppc_fp128 @pair(ppc_fp128 %x) {
  ret ppc_fp128 %x
}
