define i1 @f(float %x, float %y) {
  %r = fcmp oeq float %x, %y
  ret i1 %r
}
