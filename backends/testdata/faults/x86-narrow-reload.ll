define internal void @nothing() {
  ret void
}

; Six values outlive the call, one more than there are registers for.
define i1 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %spilled) {
  call void @nothing()
  %ab = xor i64 %a, %b
  %cd = xor i64 %c, %d
  %abcd = xor i64 %ab, %cd
  %all = xor i64 %abcd, %e
  %r = icmp ult i64 %all, %spilled
  ret i1 %r
}
