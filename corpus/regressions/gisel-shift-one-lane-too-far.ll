; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 22 23
; right-in:
; witness: f(<0, 0>) must give 0 in lane 0; the compiled code gives what the register held
; fault: A shift that is too far in one lane, and shifts all set bits out of the other, is folded to an undefined vector.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define <2 x i8> @f(<2 x i2> %x) {
  %wide = zext <2 x i2> %x to <2 x i8>
  %r = lshr <2 x i8> %wide, <i8 4, i8 100>
  ret <2 x i8> %r
}
