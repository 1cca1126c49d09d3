; Floats: rounding, the bits of a NaN, and fast-math flags.
declare float @llvm.fabs.f32(float)
declare float @llvm.sin.f32(float)

; commute: proved
define float @src_commute(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_commute(float %x, float %y) {
  %r = fmul float %y, %x
  ret float %r
}

; times_one: proved
define float @src_times_one(float %x, float %y) {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_times_one(float %x, float %y) {
  ret float %x
}

; gained_arithmetic: refuted value
define float @src_gained_arithmetic(float %x, float %y) {
  ret float %x
}
define float @tgt_gained_arithmetic(float %x, float %y) {
  %r = fmul float %x, 1.0
  ret float %r
}

; plus_zero: refuted value
define float @src_plus_zero(float %x, float %y) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_plus_zero(float %x, float %y) {
  ret float %x
}

; plus_zero_nsz: proved
define float @src_plus_zero_nsz(float %x, float %y) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt_plus_zero_nsz(float %x, float %y) {
  ret float %x
}

; negate: proved
define float @src_negate(float %x, float %y) {
  %r = fsub float -0.0, %x
  ret float %r
}
define float @tgt_negate(float %x, float %y) {
  %r = fneg float %x
  ret float %r
}

; nan_sign: refuted value
define float @src_nan_sign(float %x, float %y) {
  %a = fmul float %x, %x
  %r = call float @llvm.fabs.f32(float %a)
  ret float %r
}
define float @tgt_nan_sign(float %x, float %y) {
  %r = fmul float %x, %x
  ret float %r
}

; exact_round_trip: proved
define i32 @src_exact_round_trip(i32 %x) {
  %f = sitofp i32 %x to double
  %r = fptosi double %f to i32
  ret i32 %r
}
define i32 @tgt_exact_round_trip(i32 %x) {
  ret i32 %x
}

; inexact_round_trip: refuted value
define i25 @src_inexact_round_trip(i32 %x) {
  %f = sitofp i32 %x to float
  %r = fptosi float %f to i25
  ret i25 %r
}
define i25 @tgt_inexact_round_trip(i32 %x) {
  %r = trunc i32 %x to i25
  ret i25 %r
}

; double_rounding: refuted value
define half @src_double_rounding(double %x) {
  %f = fptrunc nnan double %x to float
  %r = fptrunc nnan float %f to half
  ret half %r
}
define half @tgt_double_rounding(double %x) {
  %r = fptrunc nnan double %x to half
  ret half %r
}

; reassoc: bounded fast-math
define float @src_reassoc(float %x, float %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}
define float @tgt_reassoc(float %x, float %y) {
  %r = fadd reassoc float %y, %x
  ret float %r
}

; library: bounded llvm.sin
define float @src_library(float %x, float %y) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}
define float @tgt_library(float %x, float %y) {
  %n = fneg float %x
  %m = fneg float %n
  %r = call float @llvm.sin.f32(float %m)
  ret float %r
}

; flush: unsupported flush
define float @src_flush(float %x, float %y) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_flush(float %x, float %y) "denormal-fp-math"="preserve-sign" {
  ret float %x
}
