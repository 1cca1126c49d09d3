; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: lane 0 of f(<0, 0>) must be true; the compiled code gives poison
; fault: A logical or of two compares becomes the second, whose constant has a poison lane that the first used to hide.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define <2 x i1> @f(<2 x i8> %x) {
  %zero = icmp eq <2 x i8> %x, zeroinitializer
  %natural = icmp sgt <2 x i8> %x, <i8 poison, i8 -1>
  %r = select <2 x i1> %zero, <2 x i1> <i1 true, i1 true>, <2 x i1> %natural
  ret <2 x i1> %r
}
