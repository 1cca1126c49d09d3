define i32 @f(i32 %x, i32 %y) {
  %slot = alloca [4 x i32], align 8
  %second = getelementptr i32, ptr %slot, i32 1
  %third = getelementptr i32, ptr %slot, i32 2
  store i32 %x, ptr %second
  store i32 %y, ptr %third
  %address = ptrtoint ptr %second to i64
  %same = or i64 %address, 4
  %p = inttoptr i64 %same to ptr
  %r = load i32, ptr %p
  ret i32 %r
}
