define i32 @f(i8 %x) {
  %w = zext i8 %x to i32
  %r = shl i32 %w, 1
  ret i32 %r
}
