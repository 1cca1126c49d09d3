; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must give the last 12 of the 72 bits; the compiled code gives other bits
; fault: A load of a vector whose lanes are not whole bytes is split into one load for each lane, a byte apart.
; tracker: no report was found
; found-by: a campaign

define i12 @f(ptr %p) {
  %all = load <6 x i12>, ptr %p
  %frozen = freeze <6 x i12> %all
  %last = extractelement <6 x i12> %frozen, i32 5
  ret i12 %last
}
