; report: https://github.com/llvm/llvm-project/issues/171992
; stage: llc
; args: -mtriple=i686-linux-gnu -mcpu=pentium4 -O0 -global-isel
; wrong-in: 13 14 19 22 23
; right-in:
; witness: f(1, 0, 0) must give 1; the compiled code gives 0
; fault: On i686 the low byte of esi is used, which has no encoding there and becomes dh.
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define i16 @f(i16 %x, i16 %y, i16 %z) {
  %byte = and i16 %x, 255
  %same = mul i16 1, %byte
  %sum = add i16 %same, %y
  %r = add i16 %sum, %z
  ret i16 %r
}
