; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r6 -mattr=+msa -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0, 0, 0, 0>) must give <32, 64, 32, 64>; the compiled code gives 0 in lane 1
; fault: A 64-bit splat is put together by a dinsu that gets registers for its position and size.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <4 x i32> @f(<4 x i32> %x) {
  %r = add <4 x i32> %x, <i32 32, i32 64, i32 32, i32 64>
  ret <4 x i32> %r
}
