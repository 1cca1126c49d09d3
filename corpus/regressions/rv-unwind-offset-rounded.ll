; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64f -O2 -mattr=-d
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with float %s = 0.0, the target is undefined: the callee-saved register f8 is not preserved after unwinding
; fault: The offset of a saved float is rounded to a multiple of eight bytes.
; tracker: no report was found
; found-by: a campaign on one target

define float @f(float %s) {
  call void @observe_368()
  ret float %s
}

declare void @observe_368()
