; stage: opt
; args: -passes=instsimplify
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(0, -1) must give -1; the compiled code gives poison
; fault: A select is replaced by the minimum in one of its arms, whose range held only for that arm.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i8 @f(i8 %x, i8 %y) {
  %greater = icmp sgt i8 %x, %y
  %least = call range(i8 1, 7) i8 @llvm.smin.i8(i8 %x, i8 %y)
  %r = select i1 %greater, i8 %y, i8 %least
  ret i8 %r
}
declare i8 @llvm.smin.i8(i8, i8)
