; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19
; right-in: 22 23
; witness: f(131072.0) must give inf; the compiled code gives poison
; fault: fptrunc moves before fabs, which keeps ninf although the narrow value may overflow.

define half @f(float %x) {
  %magnitude = call ninf float @llvm.fabs.f32(float %x)
  %r = fptrunc float %magnitude to half
  ret half %r
}

declare float @llvm.fabs.f32(float)
