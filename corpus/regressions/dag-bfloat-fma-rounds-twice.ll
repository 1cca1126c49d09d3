; report: https://github.com/llvm/llvm-project/issues/131531
; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2
; wrong-in: 19 22 23
; right-in:
; witness: f(9e-41, 5.9e-17) must give 3.5e-33; the compiled code gives 3.47e-33
; fault: An fma of bfloat is done in float, so it is rounded twice and a tiny addend that breaks a tie is lost.
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define bfloat @f(bfloat %x, bfloat %y) {
  %r = call bfloat @llvm.fma.bf16(bfloat %y, bfloat %y, bfloat %x)
  ret bfloat %r
}
declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
