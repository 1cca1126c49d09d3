; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2
; wrong-in: 19 22
; right-in: 23
; witness: with <5 x bfloat> %v2 = <0.0, 0.0, 0.0, 1.0, 0.0>, <5 x bfloat> %v7 = <0.0, 0.0, 0.0, 512.0, 0.0>, lane 3 of the result: the source has -512.0, and the target has -510.0
; fault: Arithmetic on five lanes of bfloat is truncated and not rounded.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define <5 x bfloat> @f(<5 x bfloat> %v2, <5 x bfloat> %v7) {
  %v9 = fsub <5 x bfloat> %v2, %v7
  ret <5 x bfloat> %v9
}
