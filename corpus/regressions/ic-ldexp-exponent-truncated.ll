; stage: opt
; args: -passes=instcombine
; wrong-in: 22 23
; right-in: 19
; witness: f(1.0) must give inf; the compiled code gives 0.5
; fault: A constant exponent of 64 bits is cut to 32 when ldexp becomes a product.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define float @f(float %x) {
  %r = call float @llvm.ldexp.f32.i64(float %x, i64 4294967295)
  ret float %r
}
declare float @llvm.ldexp.f32.i64(float, i64)
