; report: https://github.com/llvm/llvm-project/issues/114902
; stage: opt
; args: -passes=correlated-propagation
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(true, 1) must give undef; the compiled code gives poison
; fault: A value that is a constant or undef is taken for the constant, so a sum gains nuw and nsw, but the undef stays.
; found-by: a further campaign on LLVM 23

define i8 @f(i1 %c, i8 %y) {
  %v = select i1 %c, i8 undef, i8 0
  %sum = add i8 %v, %y
  ret i8 %sum
}
