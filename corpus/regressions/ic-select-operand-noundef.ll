; stage: opt
; args: -passes=instcombine
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(false, false) must give false; the compiled code is undefined
; fault: A select's condition is substituted into a noundef call, which also runs when the condition is false.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define i1 @f(i1 %x, i1 %c) {
  %shifted = call noundef i1 @llvm.ushl.sat.i1(i1 %x, i1 %c)
  %r = select i1 %c, i1 %shifted, i1 false
  ret i1 %r
}
declare i1 @llvm.ushl.sat.i1(i1, i1)
