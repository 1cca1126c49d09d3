define i4 @f(i4 %x) {
entry:
  %fits = icmp ult i4 %x, 4
  br i1 %fits, label %second, label %exit
second:
  %bit = shl i4 1, %x
  %big = icmp ugt i4 %bit, 2
  br i1 %big, label %both, label %exit
both:
  %q = udiv i4 15, %x
  br label %exit
exit:
  %r = phi i4 [ 0, %entry ], [ 0, %second ], [ %q, %both ]
  ret i4 %r
}
