define i32 @f(i32 %x) {
  switch i32 %x, label %other [ i32 0, label %even  i32 1, label %odd  i32 2, label %even  i32 3, label %odd ]
even:
  ret i32 1
odd:
  ret i32 2
other:
  ret i32 3
}
