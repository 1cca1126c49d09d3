; stage: llc
; args: -mtriple=aarch64-linux-gnu -O0
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(<0, 0, 0, 1>, <0, 0, 0, 1>) must give false in lane 3; the compiled code gives true
; fault: To get the signs of the products, the lanes are shifted by the whole vector's width minus one.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define <4 x i1> @f(<4 x i64> %x, <4 x i64> %y) {
  %both = call { <4 x i64>, <4 x i1> } @llvm.smul.with.overflow.v4i64(<4 x i64> %x, <4 x i64> %y)
  %r = extractvalue { <4 x i64>, <4 x i1> } %both, 1
  ret <4 x i1> %r
}
declare { <4 x i64>, <4 x i1> } @llvm.smul.with.overflow.v4i64(<4 x i64>, <4 x i64>)
