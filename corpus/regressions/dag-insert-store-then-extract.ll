; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: f(p, 1, 2) on zeroed memory must give 0; the compiled code gives 1
; fault: A vector store shrinks to one lane's, and the old vector's lane is loaded after it.
; tracker: no report was found
; found-by: a campaign

define i8 @f(ptr align 4 dereferenceable(4) %p, i8 %x, i8 %i) {
  %old = load <4 x i8>, ptr %p, align 4
  %lane = and i8 %i, 3
  %new = insertelement <4 x i8> %old, i8 %x, i8 %lane
  store <4 x i8> %new, ptr %p, align 4
  %r = extractelement <4 x i8> %old, i32 2
  ret i8 %r
}
