; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(<0, 1, 0>, <0, 0, 0>) must give an odd number in lane 1; the compiled code gives what the register held
; fault: A lane that a shuffle takes from undef becomes poison, and an or with it is dropped.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <3 x i8> @f(<3 x i8> %x, <3 x i8> %y) {
  %some = shufflevector <3 x i8> %y, <3 x i8> undef, <3 x i32> <i32 2, i32 3, i32 2>
  %r = or <3 x i8> %x, %some
  ret <3 x i8> %r
}
