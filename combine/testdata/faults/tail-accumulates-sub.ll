define i4 @f(i4 %x, i4 %base, i2 %n) {
entry:
  %done = icmp eq i2 %n, 0
  br i1 %done, label %exit, label %step
exit:
  ret i4 %base
step:
  %less = sub i2 %n, 1
  %inner = call i4 @f(i4 %x, i4 %base, i2 %less)
  %r = sub i4 %x, %inner
  ret i4 %r
}
