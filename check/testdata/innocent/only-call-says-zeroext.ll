; Only the call says zeroext.
; llvm: 22
; target: mipsel
; verdict: unknown
; reason: otherwise than its callee takes it

define internal i8 @g(i32 %x) noinline {
  %low = trunc i32 %x to i8
  ret i8 %low
}
define i32 @f(i32 %x) {
  %low = call zeroext i8 @g(i32 %x)
  %r = zext i8 %low to i32
  ret i32 %r
}
