; The least size of a scalable vector is padded before it is scaled.
; llvm: 22
; passes: instcombine
; verdict: bounded

define [2 x <vscale x 4 x i6>] @f(ptr %p) {
  %load = load [2 x <vscale x 4 x i6>], ptr %p
  ret [2 x <vscale x 4 x i6>] %load
}
