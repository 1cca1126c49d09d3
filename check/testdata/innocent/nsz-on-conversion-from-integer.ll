; The round trip becomes a rounding toward zero, which keeps the sign.
; llvm: 23
; target: aarch64
; verdict: tested


define double @f(double %x) {
  %fptoui = fptoui double %x to i64
  %uitofp = uitofp nsz i64 %fptoui to double
  ret double %uitofp
}
