; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 17 18 19 20 21 22 23
; right-in:
; witness: with i64 %x = 0, byte 4 of the object at %out keeps its old value, and the source has 00
; fault: A 64-bit shift by an amount that is found late to be 63 loses its high word.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define i64 @f(ptr %out, ptr %p, i64 %x) {
  store i32 -1, ptr %p, align 4
  %w = load i64, ptr %p, align 4
  %n = and i64 %w, 63
  %s = shl i64 %x, %n
  store i64 %s, ptr %out, align 8
  ret i64 %w
}
