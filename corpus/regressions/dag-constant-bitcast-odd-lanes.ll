; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 14 15 16 19 22 23
; right-in:
; witness: f(true) must give 33 in lane 0; the compiled code gives 1
; fault: A bitcast of a constant between lanes that do not divide each other is folded as if each lane were a byte.
; tracker: no report was found
; found-by: a campaign

define <20 x i8> @f(i1 %c) {
  %bytes = bitcast <32 x i5> splat (i5 1) to <20 x i8>
  %r = select i1 %c, <20 x i8> %bytes, <20 x i8> zeroinitializer
  ret <20 x i8> %r
}
