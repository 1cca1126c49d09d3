define i4 @f(i4 %x) {
entry:
  switch i4 %x, label %join [ i4 0, label %empty
                              i4 5, label %other ]
empty:
  br label %join
other:
  %q = udiv i4 15, %x
  br label %join
join:
  %r = phi i4 [ 1, %entry ], [ 2, %empty ], [ %q, %other ]
  ret i4 %r
}
