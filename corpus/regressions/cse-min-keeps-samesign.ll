; stage: opt
; args: -passes=early-cse
; wrong-in: 22 23
; right-in:
; witness: f(-1, 0, false) must give 0; the compiled code gives poison
; fault: Two selects are taken for the same minimum, and the one that stays has a comparison with samesign.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

define i8 @f(i8 noundef %x, i8 noundef %y, i1 noundef %first) {
  %le = icmp samesign ule i8 %x, %y
  %a = select i1 %le, i8 %x, i8 %y
  %gt = icmp ugt i8 %y, %x
  %b = select i1 %gt, i8 %x, i8 %y
  %r = select i1 %first, i8 %a, i8 %b
  ret i8 %r
}
