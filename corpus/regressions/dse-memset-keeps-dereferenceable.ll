; stage: opt
; args: -passes=dse
; wrong-in: 13 14 15 16 19
; right-in: 22 23
; witness: f on an object of 28 bytes must return; the compiled code promises 28 bytes from offset 24
; fault: A memset loses its overwritten start, but its pointer keeps dereferenceable.

define void @f(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i64(ptr align 1 dereferenceable(28) %p, i8 %x, i64 28, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %p, i8 -3, i64 24, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
