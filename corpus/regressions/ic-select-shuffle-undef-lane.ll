; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16
; right-in: 19 22 23
; witness: lane 0 of f(<poison, 0, 0, 0>) must be undef; the compiled code gives poison
; fault: A blend of a value with its shift becomes one shift, also in a lane that was undef.

define <4 x i32> @f(<4 x i32> %v) {
  %shifted = ashr <4 x i32> %v, <i32 11, i32 12, i32 13, i32 14>
  %r = shufflevector <4 x i32> %shifted, <4 x i32> %v, <4 x i32> <i32 undef, i32 1, i32 2, i32 7>
  ret <4 x i32> %r
}
