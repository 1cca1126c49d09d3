; A scalable vector is less than a byte.
; llvm: 22
; passes: instcombine
; verdict: unsupported
; reason: <vscale x 1 x i2> in memory

define void @f(ptr %p, { <vscale x 1 x i2>, <vscale x 1 x i2> } %v) {
  store { <vscale x 1 x i2>, <vscale x 1 x i2> } %v, ptr %p
  ret void
}
