; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 14 15 16 19 22 23
; right-in:
; witness: f(<0, 0, 0, 0, 0, 0>, <0, 1, 0>) must give 0 in lane 3; the compiled code gives 1
; fault: A subvector is inserted through memory, as if its lanes were whole bytes.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define <6 x i2> @f(<6 x i2> %x, <3 x i2> %y) {
  %r = call <6 x i2> @llvm.vector.insert.v6i2.v3i2(<6 x i2> %x, <3 x i2> %y, i64 0)
  ret <6 x i2> %r
}
declare <6 x i2> @llvm.vector.insert.v6i2.v3i2(<6 x i2>, <3 x i2>, i64)
