define i8 @f(ptr dereferenceable(129) %p) {
  %at = getelementptr i8, ptr %p, i32 128
  %r = load i8, ptr %at
  ret i8 %r
}
