; stage: llc
; args: -mtriple=i686-linux-gnu -mcpu=pentium4 -O2 -fast-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i1 %v0 = true, the result: the source has -1.0, and the target has 1.0
; fault: An i1 is converted to a float as if it were unsigned.
; tracker: no report was found
; found-by: a campaign on one target

define float @f(i1 signext %v0) {
  %v1 = sitofp i1 %v0 to float
  ret float %v1
}
