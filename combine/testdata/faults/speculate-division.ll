define i4 @f(i4 %y) {
entry:
  %zero = icmp eq i4 %y, 0
  br i1 %zero, label %join, label %divide
divide:
  %q = udiv i4 7, %y
  br label %join
join:
  %r = phi i4 [ 0, %entry ], [ %q, %divide ]
  ret i4 %r
}
