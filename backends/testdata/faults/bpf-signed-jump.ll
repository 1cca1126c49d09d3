define i1 @f(i64 %x, i64 %y) {
  %above = icmp ugt i64 %x, %y
  %atLeast = icmp ule i64 %y, %x
  %r = and i1 %above, %atLeast
  ret i1 %r
}
