; The callee loads the ninth argument as a byte, and counts on its other bits being zero.
; llvm: 22
; target: ppc64le
; verdict: tested

define i8 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i1 %x, i8 %y) {
  %wide = sext i1 %x to i8
  %r = add i8 %y, %wide
  ret i8 %r
}
