; stage: opt
; args: -passes=instcombine
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: lane 0 of f(<0, 0>) must be 0; the compiled code may give 1
; fault: A select becomes an and of a maximum, on the strength of an undef lane that is taken to be zero and is then kept.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define <2 x i8> @f(<2 x i8> %x) {
  %above = icmp ugt <2 x i8> %x, <i8 1, i8 1>
  %masked = and <2 x i8> %x, <i8 undef, i8 4>
  %r = select <2 x i1> %above, <2 x i8> %masked, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}
