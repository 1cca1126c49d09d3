; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: lane 1 of f(<0, 0>, <0, 0>) must be 0 or 1; the compiled code may give -1
; fault: A value is replaced by the constant that it was compared with, although a lane of that is undef.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define <2 x i8> @f(<2 x i8> %x, <2 x i8> %y) {
  %same = icmp eq <2 x i8> %x, <i8 1, i8 undef>
  %odd = or <2 x i8> %x, <i8 1, i8 1>
  %r = select <2 x i1> %same, <2 x i8> %odd, <2 x i8> %y
  ret <2 x i8> %r
}
