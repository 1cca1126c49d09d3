; passes: loop-rotate

declare i1 @vote() convergent

define i8 @sum(i4 %n) {
entry:
  br label %head
head:
  %i = phi i4 [ 0, %entry ], [ %next, %body ]
  %sum = phi i8 [ 0, %entry ], [ %more, %body ]
  %go = icmp ult i4 %i, %n
  br i1 %go, label %body, label %exit
body:
  %wide = zext i4 %i to i8
  %more = add i8 %sum, %wide
  %next = add nuw i4 %i, 1
  br label %head, !llvm.loop !0
exit:
  ret i8 %sum
}

; The phis swap, and the guard folds to a constant.
define i4 @swap(i4 %x, i4 %y) {
entry:
  br label %head
head:
  %i = phi i4 [ 0, %entry ], [ %next, %body ]
  %a = phi i4 [ %x, %entry ], [ %b, %body ]
  %b = phi i4 [ %y, %entry ], [ %a, %body ]
  %stop = icmp eq i4 %i, 3
  br i1 %stop, label %exit, label %body
body:
  %next = add i4 %i, 1
  br label %head
exit:
  ret i4 %a
}

define void @keep_convergent() convergent {
entry:
  br label %head
head:
  %go = call i1 @vote()
  br i1 %go, label %body, label %exit
body:
  br label %head
exit:
  ret void
}

!0 = distinct !{!0}
