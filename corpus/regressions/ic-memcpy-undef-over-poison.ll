; stage: opt
; args: -passes=instcombine
; wrong-in: 15 16 19 22 23
; right-in: 13 14
; witness: f(p, poison) must leave undef at p; the compiled code leaves poison
; fault: A copy from uninitialized memory is removed, although what it would overwrite may be poison.
; tracker: no report was found
; found-by: a campaign
; unclear: The Language Reference says that memcpy copies bytes, and not what it does with one that is uninitialized.

define void @f(ptr %to, i8 %x) {
  %fresh = alloca [3 x i8]
  store i8 %x, ptr %to
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %fresh, i64 3, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
