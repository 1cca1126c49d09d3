define i12 @f(i13 %x) {
  %f = sitofp i13 %x to half
  %r = fptosi half %f to i12
  ret i12 %r
}
