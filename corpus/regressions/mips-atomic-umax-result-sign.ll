; stage: llc
; args: -mtriple=mips-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: with 0x8f00 in memory, f(p, 0) must give -28928; the compiled code gives 36608
; fault: The old value of a subword unsigned maximum is zero-extended, but taken to be sign-extended.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define i32 @f(ptr align 4 dereferenceable(4) %p, i16 zeroext %x) {
  %old = atomicrmw umax ptr %p, i16 %x monotonic, align 2
  %r = sext i16 %old to i32
  ret i32 %r
}
