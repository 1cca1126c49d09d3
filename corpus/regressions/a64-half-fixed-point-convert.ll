; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -mattr=+fullfp16
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with i16 %x = -1, the result: the source has inf, and the target has 2.0
; fault: A conversion to half and a division become one fixed-point conversion, which does not overflow.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define half @f(i16 %x) {
  %f = uitofp i16 %x to half
  %scaled = fdiv half %f, 0xH7800
  %r = select i1 false, half 0xH0000, half %scaled
  ret half %r
}
