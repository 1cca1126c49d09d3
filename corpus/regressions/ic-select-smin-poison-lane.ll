; stage: opt
; args: -passes=instcombine
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: lane 0 of f(<0, 0>, <1, 0>) must be 0; the compiled code gives poison
; fault: A select becomes smin of an addition whose constant has a poison lane that the select used to hide.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define <2 x i8> @f(<2 x i8> %x, <2 x i8> %limit) {
  %below = icmp slt <2 x i8> %x, %limit
  %last = add nsw <2 x i8> %limit, <i8 poison, i8 -1>
  %r = select <2 x i1> %below, <2 x i8> %x, <2 x i8> %last
  ret <2 x i8> %r
}
