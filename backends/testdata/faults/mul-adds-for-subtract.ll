define i32 @f(i32 %x) {
  %r = mul i32 %x, 7
  ret i32 %r
}
