@bytes = global [32769 x i8] zeroinitializer

define internal void @put(ptr %p, i8 %x) {
  %at = getelementptr i8, ptr %p, i32 32768
  store i8 %x, ptr %at
  ret void
}

define void @f(i8 %x) {
  call void @put(ptr @bytes, i8 %x)
  ret void
}
