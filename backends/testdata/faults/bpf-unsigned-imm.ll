define i64 @f(i64 %x) {
  %r = add i64 %x, 2147483648
  ret i64 %r
}
