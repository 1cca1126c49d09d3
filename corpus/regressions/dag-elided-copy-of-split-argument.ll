; report: https://github.com/llvm/llvm-project/issues/218676
; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0.0, 6e-08>) must give the same; the compiled code gives <0.0, 0.0>
; fault: An argument's stack slot is reused for the alloca that it is copied to, although its lanes were passed in a slot each.
; found-by: a campaign

define <2 x half> @f(<2 x half> %x) {
  %copy = alloca <2 x half>, align 4
  store <2 x half> %x, ptr %copy, align 4
  %r = load <2 x half>, ptr %copy, align 4
  ret <2 x half> %r
}
