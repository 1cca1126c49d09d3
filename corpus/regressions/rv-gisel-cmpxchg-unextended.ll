; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2 -global-isel
; wrong-in: 22 23
; right-in:
; witness: with i32 %v2 = 1, ptr %v9 = object0, byte 0 of object0 at the end: the source has 00, and the target has 01
; fault: cmpxchg compares the loaded word with a value that is not sign-extended.
; tracker: no report was found
; found-by: a campaign on one target

define void @f(i32 %v2, ptr %v9) {
  %v44 = cmpxchg ptr %v9, i32 %v2, i32 0 release acquire, align 4
  ret void
}
