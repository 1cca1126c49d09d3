define i128 @f(i128 %x) {
  %r = add i128 %x, 1
  ret i128 %r
}
