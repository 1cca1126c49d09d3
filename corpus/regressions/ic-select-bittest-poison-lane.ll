; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: lane 1 of f(<0, 1>) must be 1; the compiled code gives poison
; fault: Two bit tests are merged into one mask, although a lane of the constant shift amount is poison.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define <2 x i8> @f(<2 x i8> %x) {
  %low = and <2 x i8> %x, <i8 1, i8 1>
  %clear = icmp eq <2 x i8> %low, zeroinitializer
  %shifted = lshr <2 x i8> %x, <i8 1, i8 poison>
  %next = and <2 x i8> %shifted, <i8 1, i8 1>
  %r = select <2 x i1> %clear, <2 x i8> %next, <2 x i8> <i8 1, i8 1>
  ret <2 x i8> %r
}
