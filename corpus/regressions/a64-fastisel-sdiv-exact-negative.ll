; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -fast-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(4) must give -1; the compiled code gives 1
; fault: An exact division by a negated power of two becomes a shift, with no negation.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define i32 @f(i32 %x) {
  %r = sdiv exact i32 %x, -4
  ret i32 %r
}
