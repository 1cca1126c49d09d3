define i8 @f(i8 %x) {
  %r = sdiv i8 %x, 4
  ret i8 %r
}
