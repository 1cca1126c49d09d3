; stage: opt
; args: -passes=sccp
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: lane 1 of f(true) must be undef; the compiled code gives poison
; fault: undef is merged into a constant vector that has a poison lane.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

define <2 x float> @f(i1 %c) {
  %r = select i1 %c, <2 x float> undef, <2 x float> <float 0.0, float poison>
  ret <2 x float> %r
}
