; The callee has promised to return from its volatile store, so its caller may.
; llvm: 22
; passes: function-attrs
; verdict: bounded

@g = internal global [4 x i32] zeroinitializer, align 8

define void @f() {
  %call = call fastcc i8 @callee(ptr @g)
  ret void
}

define internal fastcc i8 @callee(ptr %p) willreturn {
  store volatile i8 0, ptr %p, align 1
  ret i8 0
}
