define half @f(half %x) {
  %r = fadd half %x, 0.0
  ret half %r
}
