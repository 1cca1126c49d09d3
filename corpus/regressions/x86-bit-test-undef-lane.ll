; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(<0, 0>) must give <false, false>; the compiled code gives <false, true>
; fault: A test for a set bit becomes a comparison with the mask, whose undef lane is taken to be zero.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <2 x i1> @f(<2 x i8> %x) {
  %bit = and <2 x i8> %x, <i8 2, i8 undef>
  %set = icmp ne <2 x i8> %bit, zeroinitializer
  ret <2 x i1> %set
}
