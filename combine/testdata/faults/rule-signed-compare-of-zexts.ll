define i1 @f(i8 %x, i8 %y) {
  %wx = zext i8 %x to i32
  %wy = zext i8 %y to i32
  %r = icmp slt i32 %wx, %wy
  ret i1 %r
}
