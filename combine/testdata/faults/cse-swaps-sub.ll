define i4 @f(i4 %x, i4 %y) {
  %a = sub i4 %x, %y
  %b = sub i4 %y, %x
  %r = xor i4 %a, %b
  ret i4 %r
}
