; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with a mask of <false, false>, f must give 0; the compiled code is undefined
; fault: A lane of a gather that is not demanded becomes poison, but the call keeps noundef.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

define i8 @f(<2 x ptr> %p, <2 x i1> %mask) {
  %v = call noundef <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %p, i32 1, <2 x i1> %mask, <2 x i8> zeroinitializer)
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
declare <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i8>)
