; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 16 19 22 23
; right-in: 13 14 15
; witness: f(0.0) must give 0.0; the compiled code gives -0.0
; fault: GlobalISel makes a select a minimum, which orders the zeros.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23
; from-c: yes

define float @f(float %x) {
  %positive = fcmp ogt float %x, -0.0
  %r = select i1 %positive, float -0.0, float %x
  ret float %r
}
