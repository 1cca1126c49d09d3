define i32 @f(i64 %x) {
  %tag = and i64 %x, u0x100000000
  switch i64 %tag, label %other [ i64 u0x100000000, label %set ]
set:
  ret i32 1
other:
  ret i32 2
}
