; noundef is inferred for a callee whose call has a range.
; llvm: 22
; passes: function-attrs
; verdict: proved

define internal i8 @zero() {
  ret i8 0
}
define void @f() {
  call range(i8 1, 0) i8 @zero()
  ret void
}
