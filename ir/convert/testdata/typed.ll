; Pointees follow from how pointers are made and used.
%pair = type { i32, ptr }
@g = global i32 0
@p = global ptr @g

define i32 @sum(ptr %begin, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %begin, %entry ], [ %next, %loop ]
  %x = load i32, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

define i16 @puns(ptr byval(%pair) %s, ptr %callee) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)
  %n = call i32 @sum(ptr %a, ptr @g)
  call void %callee(ptr %s)
  %v = call <2 x i8> @llvm.masked.load(ptr align 2 %a, <2 x i1> splat (i1 true), <2 x i8> poison)
  %half = load i16, ptr %a
  ret i16 %half
}

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define void @collected(ptr %f) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) %f, i32 0, i32 0, i32 0, i32 0)
  ret void
}
