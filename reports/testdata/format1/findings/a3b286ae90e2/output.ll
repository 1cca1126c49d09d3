define i8 @f(i8 %v3) {
  %v4 = ashr i8 %v3, 1
  ret i8 %v4
}
