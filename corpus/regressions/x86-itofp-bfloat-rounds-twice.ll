; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 15 16 19 22 23
; right-in:
; witness: i32 %v7 = -2122317952: the result: the source has 2.16e+09, and the target has 2.18e+09
; fault: An integer becomes a bfloat by way of float.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define bfloat @f(i32 %v7) {
  %v8 = uitofp i32 %v7 to bfloat
  ret bfloat %v8
}
