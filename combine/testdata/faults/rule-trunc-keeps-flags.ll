define i4 @f(i8 %x, i8 %y) {
  %w = add nsw i8 %x, %y
  %r = trunc i8 %w to i4
  ret i4 %r
}
