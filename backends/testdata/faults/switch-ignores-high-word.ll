define i32 @f(i64 %x) {
  switch i64 %x, label %other [ i64 0, label %zero ]
zero:
  ret i32 1
other:
  ret i32 2
}
