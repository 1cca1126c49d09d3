; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22 23
; right-in:
; witness: f(2e34, 7) must give inf; the compiled code gives poison
; fault: Two ldexp calls are merged into one that has the ninf of the inner.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define float @f(float %x, i32 %y) {
  %n = and i32 %y, 7
  %once = call ninf float @llvm.ldexp.f32.i32(float %x, i32 %n)
  %r = call float @llvm.ldexp.f32.i32(float %once, i32 %n)
  ret float %r
}
declare float @llvm.ldexp.f32.i32(float, i32)
