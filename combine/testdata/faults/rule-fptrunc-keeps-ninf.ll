define half @f(half %x) {
  %wx = fpext half %x to float
  %w = fmul ninf float %wx, %wx
  %r = fptrunc float %w to half
  ret half %r
}
