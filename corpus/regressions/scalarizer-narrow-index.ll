; stage: opt
; args: -passes=scalarizer
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0, 0, 0, 0>, 1, false) must give <1, 0, 0, 0>; the compiled code gives <1, 0, 1, 0>
; fault: A variable index is compared with each lane's number in the index's own type, where the number wraps.
; tracker: no report was found
; found-by: a campaign

define <4 x i8> @f(<4 x i8> %v, i8 %x, i1 %i) {
  %r = insertelement <4 x i8> %v, i8 %x, i1 %i
  ret <4 x i8> %r
}
