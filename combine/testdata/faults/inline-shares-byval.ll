define internal void @clear(ptr byval(i8) %p) {
  store i8 0, ptr %p
  ret void
}

define i8 @f(i8 %x) {
  %p = alloca i8
  store i8 %x, ptr %p
  call void @clear(ptr byval(i8) %p)
  %r = load i8, ptr %p
  ret i8 %r
}
