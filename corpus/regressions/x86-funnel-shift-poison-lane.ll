; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(<0, 0>) must give 0 in lane 1; the compiled code gives -1
; fault: A funnel shift by the width is not folded away if a lane of the amount is poison, and then becomes a shift that is too far.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <2 x i8> @f(<2 x i8> %x) {
  %r = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %x, <2 x i8> zeroinitializer, <2 x i8> <i8 poison, i8 8>)
  ret <2 x i8> %r
}
declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
