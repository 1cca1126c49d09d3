; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2
; wrong-in: 19 22 23
; right-in:
; witness: with double %s = nan(0xFFFFFFFFFFFFFFFF), the result: the source has nan(0x7FC0), and the target has 0.0
; fault: Rounding a NaN from double to bfloat carries out of its payload, and gives zero.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define bfloat @f(double %s) {
  %r = fptrunc double %s to bfloat
  ret bfloat %r
}
