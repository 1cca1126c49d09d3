; stage: llc
; args: -mtriple=bpfeb -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(0x123) must give 1; the compiled code gives bits from above the i12
; fault: An integer that is bitcast to a vector of an odd number of lanes is read from the top of its wider register on a big-endian target.
; tracker: no report was found
; found-by: a campaign

define i4 @f(i12 %x) {
  %lanes = bitcast i12 %x to <3 x i4>
  %first = extractelement <3 x i4> %lanes, i32 0
  ret i4 %first
}
