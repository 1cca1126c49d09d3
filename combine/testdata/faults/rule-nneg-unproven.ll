define i32 @f(i8 %x) {
  %h = ashr i8 %x, 1
  %r = zext i8 %h to i32
  ret i32 %r
}
