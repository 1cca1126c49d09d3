; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2 -global-isel -global-isel-abort=0
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(<0, 0, 1>) must pass on the same; @observe gets <0, 1, 0>
; fault: The lanes of a vector that is passed by reference lie 4 bytes apart for GlobalISel, and 8 for a function that falls back.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define void @f(<3 x i32> %x) {
  call void @observe(<3 x i32> %x)
  ret void
}
declare void @observe(<3 x i32>)
