; stage: opt
; args: -passes=loop-mssa(simple-loop-unswitch<nontrivial>)
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(poison) is defined if @observe does not return; the compiled code branches on poison before the call
; fault: Partial unswitching moves a branch above a call that may not return, and does not freeze its condition.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define void @f(i8 %x) {
entry:
  br label %loop
loop:
  %negative = icmp slt i8 %x, 0
  call void @observe()
  br i1 %negative, label %again, label %done
again:
  br label %loop
done:
  ret void
}
declare void @observe()
