define i32 @f(i32 %x) {
  %r = and i32 %x, -16
  ret i32 %r
}
