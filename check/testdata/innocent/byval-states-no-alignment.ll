; byval states no alignment.
; llvm: 22
; target: mips
; verdict: unknown
; reason: no input gave a defined run

declare void @take(ptr)
define void @f(ptr align 8 dereferenceable(16) %p) {
  %odd = getelementptr i8, ptr %p, i32 1
  call void @take(ptr byval(i64) %odd)
  ret void
}
