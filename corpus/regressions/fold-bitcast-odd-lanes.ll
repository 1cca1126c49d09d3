; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: no arguments: lane 0 of the result: the source has -11, and the target has 5
; fault: A bitcast between lanes that do not divide each other.
; found-by: a campaign

define <2 x i5> @f() {
  %v6 = bitcast <5 x i2> splat (i2 1) to <2 x i5>
  ret <2 x i5> %v6
}
