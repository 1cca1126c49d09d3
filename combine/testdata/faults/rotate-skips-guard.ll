define i4 @f(i4 %n) {
entry:
  br label %head
head:
  %i = phi i4 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i4 %i, %n
  br i1 %go, label %body, label %exit
body:
  %next = add i4 %i, 1
  br label %head
exit:
  ret i4 %i
}
