; stage: opt
; args: -passes=scalarizer
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0, 0>, <1, 1>) must give one of its arguments; the compiled code may give <1, 0>
; fault: A select of vectors becomes one for each lane, and each reads the undef condition anew.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define <2 x i8> @f(<2 x i8> %x, <2 x i8> %y) {
  %r = select i1 undef, <2 x i8> %x, <2 x i8> %y
  ret <2 x i8> %r
}
