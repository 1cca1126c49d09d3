; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16
; right-in: 19 22 23
; witness: lane 0 of f(<poison, 0>) must be true or false; the compiled code gives poison
; fault: A compare moves before a splat, whose undef lane is filled with one that may be poison.

define <2 x i1> @f(<2 x half> %x) {
  %splat = shufflevector <2 x half> %x, <2 x half> undef, <2 x i32> <i32 undef, i32 0>
  %r = fcmp oeq <2 x half> %splat, zeroinitializer
  ret <2 x i1> %r
}
