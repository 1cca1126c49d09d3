; stage: opt
; args: -passes=ipsccp
; wrong-in: 13 14 15 16
; right-in: 19 22 23
; witness: f(0) must return; the compiled code returns undef to a noundef call
; fault: A callee's constant result is replaced by undef, but a call keeps its noundef.

define i8 @f(i8 %x) {
  %r = call noundef i8 @seven(i8 %x)
  ret i8 %r
}

define internal i8 @seven(i8 %x) {
  ret i8 7
}
