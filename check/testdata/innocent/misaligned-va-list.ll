; A va_list holds pointers, and is aligned like one.
; llvm: 22
; target: mips64el
; verdict: unknown
; reason: not aligned

define void @f(ptr align 8 dereferenceable(64) %p, ...) {
  %odd = getelementptr i8, ptr %p, i64 1
  call void @llvm.va_start.p0(ptr %odd)
  ret void
}

declare void @llvm.va_start.p0(ptr)
