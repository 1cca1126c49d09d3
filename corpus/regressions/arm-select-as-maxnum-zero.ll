; report: https://github.com/llvm/llvm-project/issues/93414
; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2 -mcpu=cortex-a55
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: with half %v0 = -0.0, byte 1 of @out1 at the end: the source has 80, and the target has 00
; fault: A select of half becomes a maximum, which orders the zeros.
; found-by: a campaign on one target

@out1 = global half 0xH0000, align 2

define void @f(half %v0) {
  %v4 = fcmp ult half %v0, 0xH0000
  %v5 = select i1 %v4, half 0xH0000, half %v0
  store half %v5, ptr @out1, align 2
  ret void
}
