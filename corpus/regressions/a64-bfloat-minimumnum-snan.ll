; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2
; wrong-in: 22 23
; right-in:
; witness: f(a signaling NaN) must give 0.0; the compiled code gives a NaN
; fault: A bfloat is widened by a shift, which leaves a NaN signaling, and fminnm then gives a NaN in place of the number.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define bfloat @f(bfloat %x) {
  %r = call bfloat @llvm.minimumnum.bf16(bfloat 0xR0000, bfloat %x)
  ret bfloat %r
}
declare bfloat @llvm.minimumnum.bf16(bfloat, bfloat)
