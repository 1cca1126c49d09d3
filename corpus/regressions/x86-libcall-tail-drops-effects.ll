; stage: llc
; args: -mtriple=i686-linux-gnu -mcpu=pentium4 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(0.0, 0.0, 0.0) must call @effect; the compiled code does not
; fault: On i686 with SSE, an operation whose result is returned becomes a tail call of the library, and the function's calls and stores are lost.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define float @f(float %x, float %y, float %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  call void @effect()
  ret float %r
}
declare float @llvm.fma.f32(float, float, float)
declare void @effect()
