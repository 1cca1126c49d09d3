define i8 @f(i2 %x) {
entry:
  switch i2 %x, label %join [ i2 0, label %a
                              i2 1, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i8 [ 1, %entry ], [ 2, %a ], [ 3, %b ]
  ret i8 %r
}
