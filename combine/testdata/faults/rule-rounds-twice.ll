define bfloat @f(i8 %x) {
  %low = zext i8 %x to i32
  %n = or i32 %low, 33685504
  %w = uitofp i32 %n to float
  %r = fptrunc float %w to bfloat
  ret bfloat %r
}
