; report: https://github.com/llvm/llvm-project/issues/106909
; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2 -mcpu=cortex-a53
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with <2 x float> %v1 = <0.0, 2.6469783e-23>, lane 1 of the result: the source has 1e-45, and the target has 0.0
; fault: Float arithmetic on vectors is given to NEON, which flushes subnormal numbers to zero.
; found-by: a campaign on one target
; from-c: yes
; unclear: The Language Reference assumes that subnormal numbers are kept, but its text on canonicalize concedes that NEON lacks them.

define <2 x float> @f(<2 x float> %v1) {
  %v2 = fmul <2 x float> %v1, %v1
  ret <2 x float> %v2
}
