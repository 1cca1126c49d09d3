define internal i32 @minus(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @f(i32 %x, i32 %y) {
  %r = call i32 @minus(i32 %y, i32 %x)
  ret i32 %r
}
