; stage: llc
; args: -mtriple=mips-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: i33 %a = -1; i64 %q = 0: the result: the source has -17179869183, and the target has -8589934591
; fault: A product of 33-bit values becomes madd.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define i64 @f(i33 %a, i64 %q) {
  %x = zext i33 %a to i64
  %p = mul i64 %x, %x
  %sum = add i64 %p, %q
  ret i64 %sum
}
