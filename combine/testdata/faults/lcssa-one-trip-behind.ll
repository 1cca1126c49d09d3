define i4 @f(i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add i4 %i, 1
  %more = icmp ult i4 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i4 %next
}
