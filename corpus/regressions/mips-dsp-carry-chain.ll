; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -mattr=+dspr2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(2^32 - 1) must give 2^32; the compiled code also sets bit 64
; fault: In a sum of three or more words, the third takes its carry from a stale bit of the DSP control register.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define i96 @f(i96 %x) {
  %r = add i96 %x, 1
  ret i96 %r
}
