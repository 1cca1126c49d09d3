; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with double %v1 = 0.0, double %v2 = nan(0xFFFFFFFFFFFFFFFF), the result: the source has -0.0, and the target has 0.0
; fault: The operand that gives a sign is converted first, which loses the sign of a NaN.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

declare double @llvm.copysign.f64(double, double)

define float @f(double %v1, double %v2) {
  %v4 = call double @llvm.copysign.f64(double %v1, double %v2)
  %v5 = fptrunc double %v4 to float
  ret float %v5
}
