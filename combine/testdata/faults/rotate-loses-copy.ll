define i8 @f(i3 %n) {
entry:
  br label %head
head:
  %i = phi i3 [ 0, %entry ], [ %next, %body ]
  %a = phi i8 [ 0, %entry ], [ %b, %body ]
  %b = phi i8 [ 1, %entry ], [ %sum, %body ]
  %go = icmp ult i3 %i, %n
  br i1 %go, label %body, label %exit
body:
  %sum = add i8 %a, %b
  %next = add i3 %i, 1
  br label %head
exit:
  ret i8 %a
}
