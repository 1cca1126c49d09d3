define i8 @src(i8 %v3) {
  %v4 = sdiv i8 %v3, 2
  ret i8 %v4
}

define i8 @tgt(i8 %v3) {
  %v4 = ashr i8 %v3, 1
  ret i8 %v4
}
