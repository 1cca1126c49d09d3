; stage: opt
; args: -passes=reassociate
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(true) must give true; the compiled code gives poison
; fault: A shift of one bit by zero becomes a product that keeps nsw, although its factor of one is then minus one.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i1 @f(i1 %x) {
  %square = mul i1 %x, %x
  %r = shl nuw nsw i1 %square, false
  ret i1 %r
}
