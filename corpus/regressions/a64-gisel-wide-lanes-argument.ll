; stage: llc
; args: -mtriple=aarch64-linux-gnu -O0
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(<0, 0>) must pass on the same; @observe gets what a register held in lane 1
; fault: GlobalISel reads lanes of i129 three registers apart, although they are passed four apart.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define void @f(<2 x i129> %x) {
  call void @observe(<2 x i129> %x)
  ret void
}
declare void @observe(<2 x i129>)
