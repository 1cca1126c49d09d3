; report: https://github.com/llvm/llvm-project/issues/204182
; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2 -global-isel
; wrong-in: 23
; right-in: 19 22
; witness: f(-1, 0, -1) must give 1; the compiled code divides with the junk above the byte of %y
; fault: A subtraction is widened with junk in the new bits and keeps nuw, so those bits of its result are taken to be clear.
; found-by: a campaign on LLVM 23

define i8 @f(i8 zeroext %x, i8 %y, i8 %z) {
  %less = sub nuw i8 %x, %y
  %r = udiv i8 %less, %z
  ret i8 %r
}
