; report: https://github.com/llvm/llvm-project/issues/203972
; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(1) must give 0; the compiled code gives -1
; fault: A product with -1 becomes a negation that keeps nuw, and is then known to be zero.
; found-by: a campaign on LLVM 23

define i8 @f(i8 %x) {
  %negated = mul nuw i8 %x, -1
  %r = and i8 %negated, 0
  ret i8 %r
}
