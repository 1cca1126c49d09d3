; stage: llc
; args: -mtriple=x86_64-linux-gnu -O0
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(-9223372036854775808) must give 1; the compiled code gives -1
; fault: An exact division by the least value is taken for one by a power of two, and becomes a shift.
; tracker: no report was found
; found-by: a campaign

define i64 @f(i64 %n) {
  %q = sdiv exact i64 %n, -9223372036854775808
  ret i64 %q
}
