define i8 @f(i1 %c) {
entry:
  br i1 %c, label %head, label %side
side:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ 1, %side ], [ %next, %head ]
  %next = add i8 %i, 2
  %more = icmp ult i8 %next, 6
  br i1 %more, label %head, label %exit
exit:
  ret i8 %next
}
