; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16
; right-in: 19 22 23
; witness: f(1.0) must give 0; the compiled code gives 1
; fault: A bitcast between half and bfloat is dropped from a pair of casts.

define i32 @f(half %x) {
  %other = bitcast half %x to bfloat
  %r = fptoui bfloat %other to i32
  ret i32 %r
}
