; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: a poison byte at %p must become undef; the compiled code leaves it poison
; fault: A store of undef is dropped, although what it overwrites may be poison, which is less defined.

define void @f(i8* %p) {
  store i8 undef, i8* %p
  ret void
}
