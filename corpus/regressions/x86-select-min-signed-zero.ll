; report: https://github.com/llvm/llvm-project/pull/185594
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: f(0.0, -0.0) must give 0.0; the compiled code gives -0.0
; fault: A select on a non-strict compare with nnan becomes minss, which takes the other arm for equal zeros.
; found-by: mutants of LLVM's tests

define float @f(float %a, float %b) {
  %first = fcmp nnan ole float %a, %b
  %r = select i1 %first, float %a, float %b
  ret float %r
}
