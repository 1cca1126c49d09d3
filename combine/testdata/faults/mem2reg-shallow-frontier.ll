define i4 @f(i1 %a, i1 %b) {
entry:
  %p = alloca i4
  store i4 0, ptr %p
  br i1 %a, label %outer, label %exit
outer:
  br i1 %b, label %inner, label %join
inner:
  store i4 1, ptr %p
  br label %join
join:
  br label %exit
exit:
  %r = load i4, ptr %p
  ret i4 %r
}
