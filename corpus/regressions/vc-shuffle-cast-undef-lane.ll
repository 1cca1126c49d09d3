; stage: opt
; args: -passes=vector-combine
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: lane 0 of the result must be undef; the compiled code gives poison
; fault: A shuffle moves before a cast, and its undef operand becomes poison.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <2 x i8> @f(<2 x i16> %x) {
  %narrow = trunc <2 x i16> %x to <2 x i8>
  %r = shufflevector <2 x i8> %narrow, <2 x i8> undef, <2 x i32> <i32 2, i32 1>
  ret <2 x i8> %r
}
