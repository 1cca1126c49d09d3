; Poison is under a range that is fatal to break.
; llvm: 14
; passes: instcombine
; verdict: suspect
; reason: poison under a !range

define void @f(i16 %x, i16 %y) {
  call i16 @g(i16 %x, i16 %y), !range !{i16 0, i16 100}
  ret void
}
define internal i16 @g(i16 %x, i16 %y) {
  %zero = lshr i16 %x, %x
  %r = add i16 %y, %zero
  ret i16 %r
}
