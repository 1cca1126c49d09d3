; On one path the call puts its argument in a register, where the callee does not look.
; llvm: 22
; target: i686
; verdict: tested

define internal i32 @callee(i32 %x) noinline {
  ret i32 %x
}

define i32 @f(i1 %which, i32 %x) {
  br i1 %which, label %odd, label %plain
odd:
  %r = call i32 @callee(i32 inreg %x)
  ret i32 %r
plain:
  ret i32 %x
}
