; stage: opt
; args: -passes=loop-idiom
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(poison) must return; the compiled code loads through a poison pointer
; fault: A CRC loop becomes a table look-up, whose index is not frozen.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define i8 @f(i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %r = phi i8 [ %x, %entry ], [ %new, %loop ]
  %shifted = shl i8 %r, 1
  %folded = xor i8 %shifted, 29
  %top = icmp slt i8 %r, 0
  %new = select i1 %top, i8 %folded, i8 %shifted
  %next = add nuw nsw i8 %i, 1
  %go = icmp ult i8 %i, 7
  br i1 %go, label %loop, label %done
done:
  ret i8 %new
}
