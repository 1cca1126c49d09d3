; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: lane 1 of f(<0, 1>) must be even; the compiled code may give any value
; fault: A product is distributed over a sum, which uses the undef lane of its constant twice.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23

define <2 x i8> @f(<2 x i8> %x) {
  %more = add <2 x i8> %x, <i8 1, i8 1>
  %r = mul <2 x i8> %more, <i8 3, i8 undef>
  ret <2 x i8> %r
}
