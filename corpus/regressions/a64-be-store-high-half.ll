; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2 -mattr=+strict-align
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(<0, 0, 0, 0, 0, 0, 0, 1>) must give the same; the caller stores the 1 in lane 6
; fault: The upper two 32-bit lanes of a vector are stored as one 64-bit lane, which swaps them on a big-endian target.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define <8 x i32> @f(<8 x i32> %x) {
  ret <8 x i32> %x
}
