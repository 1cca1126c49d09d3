; Only the callee says byval.
; llvm: 22
; passes: dse
; verdict: suspect
; reason: disagree on byval

declare void @take(ptr byval(i8) align 1)
define void @f() {
  %p = alloca i8
  store i8 1, ptr %p
  tail call void @take(ptr %p)
  ret void
}
