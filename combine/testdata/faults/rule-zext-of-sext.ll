define i32 @f(i8 %x) {
  %m = sext i8 %x to i16
  %r = zext i16 %m to i32
  ret i32 %r
}
