; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 15 16 19 22 23
; right-in: 13 14
; witness: f(<0, 0, 0, 0, 0, 0, 0, 1>, zeroinitializer) must give 1 in lane 7; the compiled code gives 0
; fault: A table look-up gathers lanes from four vectors by the places that their bytes have on a little-endian target.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <8 x i2> @f(<8 x i64> %x, <8 x i2> %y) {
  %low = trunc <8 x i64> %x to <8 x i2>
  %r = shl <8 x i2> %low, %y
  ret <8 x i2> %r
}
