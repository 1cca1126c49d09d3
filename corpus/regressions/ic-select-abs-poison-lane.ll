; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0, 0>) must give <0, 0>; the compiled code gives <0, poison>
; fault: A select of an absolute value and its negation becomes the negation, which has a poison lane that the select used to hide.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <2 x i8> @f(<2 x i8> %x) {
  %positive = icmp sgt <2 x i8> %x, zeroinitializer
  %minus = sub nsw <2 x i8> zeroinitializer, %x
  %abs = select <2 x i1> %positive, <2 x i8> %x, <2 x i8> %minus
  %nonzero = icmp sgt <2 x i8> %abs, zeroinitializer
  %negated = sub <2 x i8> <i8 0, i8 poison>, %abs
  %r = select <2 x i1> %nonzero, <2 x i8> %negated, <2 x i8> %abs
  ret <2 x i8> %r
}
