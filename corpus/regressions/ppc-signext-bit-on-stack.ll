; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with true for %x, f must give 1; the compiled code gives 255
; fault: A signext i1 on the stack is loaded as a byte that is 0 or 1, although the caller stores -1.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define i32 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i1 signext %x) {
  %r = zext i1 %x to i32
  ret i32 %r
}
