define i8 @f(i1 %c) {
entry:
  %p = alloca i8
  store i8 0, ptr %p
  br i1 %c, label %write, label %join
write:
  store i8 1, ptr %p
  br label %join
join:
  %r = load i8, ptr %p
  ret i8 %r
}
