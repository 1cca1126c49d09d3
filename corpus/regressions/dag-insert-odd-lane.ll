; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16
; right-in: 19 22 23
; witness: f(p, 0, 0) must change only lane 0; the compiled code changes another too
; fault: A lane at a variable index is inserted through memory, as if lanes were whole bytes.

define void @f(ptr align 8 dereferenceable(8) %p, i9 %x, i9 %i) {
  %old = load <4 x i9>, ptr %p, align 8
  %lane = and i9 %i, 3
  %new = insertelement <4 x i9> %old, i9 %x, i9 %lane
  store <4 x i9> %new, ptr %p, align 8
  ret void
}
