define i8 @f(i32 %x) {
  %low = trunc i32 %x to i8
  %r = lshr i8 %low, 3
  ret i8 %r
}
