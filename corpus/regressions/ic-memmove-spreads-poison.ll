; report: https://github.com/llvm/llvm-project/issues/176685
; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22
; right-in:
; witness: f(p, poison) must give 0; the compiled code gives poison
; fault: A small memmove becomes an integer load and store, so one poison byte poisons the others.

define i8 @f(ptr %to, i8 %x) {
  %from = alloca [2 x i8]
  %second = getelementptr i8, ptr %from, i64 1
  store i8 0, ptr %from
  store i8 %x, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  %r = load i8, ptr %to
  ret i8 %r
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
