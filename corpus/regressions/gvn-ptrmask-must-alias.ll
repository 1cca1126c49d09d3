; report: https://github.com/llvm/llvm-project/pull/197082
; stage: opt
; args: -passes=gvn
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: ptr %v0 = object0; i16 %v5 = 1: the result: the source has 149, and the target has 0
; fault: A masked pointer is taken for the pointer itself.
; found-by: a campaign

define i16 @f(ptr %v0, i16 %v5) {
  %v4 = getelementptr i16, ptr %v0, i16 %v5
  %1 = zext i16 -4 to i64
  %v6 = call ptr @llvm.ptrmask.p0.i64(ptr %v4, i64 %1)
  store i16 0, ptr %v6, align 2
  %v7 = load i16, ptr %v4, align 2
  ret i16 %v7
}

declare ptr @llvm.ptrmask.p0.i16(ptr, i16)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
