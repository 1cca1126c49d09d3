define internal i32 @last(ptr byval([3 x i32]) align 4 %p) {
  %at = getelementptr i32, ptr %p, i32 2
  %r = load i32, ptr %at
  ret i32 %r
}

define i32 @f(i32 %x) {
  %object = alloca [3 x i32], align 4
  store [3 x i32] zeroinitializer, ptr %object
  %at = getelementptr i32, ptr %object, i32 2
  store i32 %x, ptr %at
  %r = call i32 @last(ptr byval([3 x i32]) align 4 %object)
  ret i32 %r
}
