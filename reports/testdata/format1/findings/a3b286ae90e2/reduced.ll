define i8 @f(i8 %v3) {
  %v4 = sdiv i8 %v3, 2
  ret i8 %v4
}
