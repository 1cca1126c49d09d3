define i64 @f(i32 %x, i64 %y) {
  ret i64 %y
}
