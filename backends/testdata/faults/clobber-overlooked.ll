define i64 @f(i64 %x, i64 %y, i64 %z) {
  %q = udiv i64 %x, %y
  %r = add i64 %q, %z
  ret i64 %r
}
