define i4 @f(i4 %x) {
entry:
  %p = alloca i4
  store i4 0, ptr %p
  store i4 %x, ptr %p
  br label %next
next:
  %r = load i4, ptr %p
  ret i4 %r
}
