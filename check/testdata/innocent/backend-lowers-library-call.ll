; A backend lowers a library call.
; llvm: 22
; target: x86-64
; verdict: suspect
; reason: __mempcpy_chk

declare ptr @__mempcpy_chk(ptr, ptr, i64, i64)
define void @f(ptr %to, ptr %from) {
  call ptr @__mempcpy_chk(ptr %to, ptr %from, i64 0, i64 -1)
  ret void
}
