; stage: llc
; args: -mtriple=i686-linux-gnu -mcpu=pentium4 -O2 -global-isel -global-isel-abort=0
; wrong-in: 16 19 22
; right-in: 13 14 15 23
; witness: with i128 %v0 = 0, the target is undefined: the machine code traps: SIGSEGV at 0x20000000
; fault: On i686, caller and callee disagree on a result that is returned in memory.
; tracker: no report was found
; found-by: a campaign on one target

define i128 @f(i128 %v0) {
  %v2 = srem i128 %v0, 1
  ret i128 %v2
}
