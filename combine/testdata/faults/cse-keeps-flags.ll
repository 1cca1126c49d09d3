define i4 @f(i4 %x, i1 %c) {
  %strict = add nsw i4 %x, 1
  %wrapping = add i4 %x, 1
  %r = select i1 %c, i4 %strict, i4 %wrapping
  ret i4 %r
}
