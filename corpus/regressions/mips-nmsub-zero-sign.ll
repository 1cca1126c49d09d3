; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -O2
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(0.0, 0.0, 0.0) must give 0.0; the compiled code gives -0.0
; fault: A subtraction from 0.0 with nnan is selected as a negation, which gives -0.0 for 0.0.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define float @f(float %x, float %y, float %z) {
  %product = fmul float %x, %y
  %less = fsub float %product, %z
  %r = fsub nnan float 0.0, %less
  ret float %r
}
