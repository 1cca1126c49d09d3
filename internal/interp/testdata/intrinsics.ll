; The intrinsics that are not one row of a table of lane-by-lane operations.

; run lanes() => returned <4 x i8> <3, 2, 1, 2>
define <4 x i8> @lanes() {
  %steps = call <4 x i8> @llvm.stepvector.v4i8()
  %back = call <4 x i8> @llvm.vector.reverse.v4i8(<4 x i8> %steps)
  %part = call <1 x i8> @llvm.vector.extract.v1i8.v4i8(<4 x i8> %steps, i64 2)
  %r = call <4 x i8> @llvm.vector.insert.v4i8.v1i8(<4 x i8> %back, <1 x i8> %part, i64 3)
  ret <4 x i8> %r
}
declare <4 x i8> @llvm.stepvector.v4i8()
declare <4 x i8> @llvm.vector.reverse.v4i8(<4 x i8>)
declare <1 x i8> @llvm.vector.extract.v1i8.v4i8(<4 x i8>, i64)
declare <4 x i8> @llvm.vector.insert.v4i8.v1i8(<4 x i8>, <1 x i8>, i64)

; run vscale() => returned i8 4
define i8 @vscale() vscale_range(4,4) {
  %v = call i8 @llvm.vscale.i8()
  %r = call i8 @llvm.expect.i8(i8 %v, i8 0)
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  call void @llvm.experimental.noalias.scope.decl(metadata !{!0})
  ret i8 %r
}
declare i8 @llvm.vscale.i8()
declare i8 @llvm.expect.i8(i8, i8)
declare void @llvm.donothing()
declare void @llvm.sideeffect()
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !1}
!1 = distinct !{!1}

; run ptrmask(&8) => returned ptr object0+4
define ptr @ptrmask(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 7
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -4)
  ret ptr %r
}
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

; compare known(&8) => inconclusive
define i64 @src_known(ptr %p) {
  %constant = call i1 @llvm.is.constant.i8(i8 1)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  %r = select i1 %constant, i64 0, i64 %size
  ret i64 %r
}
define i64 @tgt_known(ptr %p) {
  ret i64 0
}
declare i1 @llvm.is.constant.i8(i8)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)

; run bytes(&4) => returned <4 x i8> <2, 2, 1, 2>
define <4 x i8> @bytes(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 1
  %last = getelementptr i8, ptr %p, i64 3
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 2, i64 1, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %p, i64 2, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %last, ptr %p, i64 1, i1 false)
  %r = load <4 x i8>, ptr %p
  ret <4 x i8> %r
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memset.inline.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)

; run scattered(&2) => returned <2 x i8> <4, 2>
define <2 x i8> @scattered(ptr %p) {
  %back = getelementptr i8, ptr %p, <2 x i64> <i64 1, i64 0>
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %back, <2 x i1> splat (i1 true))
  call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 3, i8 4>, ptr %p, <2 x i1> <i1 false, i1 true>)
  %r = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> %back, <2 x i1> splat (i1 true), <2 x i8> poison)
  ret <2 x i8> %r
}
declare void @llvm.masked.scatter.v2i8.v2p0(<2 x i8>, <2 x ptr>, <2 x i1>)
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)
declare <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr>, <2 x i1>, <2 x i8>)

; run restored(2) => undefined behaviour: write to an alloca outside its lifetime
define void @restored(i8 %n) {
  %mark = call ptr @llvm.stacksave.p0()
  %p = alloca i8, i8 %n
  call void @llvm.stackrestore.p0(ptr %mark)
  store i8 0, ptr %p
  ret void
}
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define i32 @first_twice(...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %copy, i32
  %r = add i32 %a, %b
  ret i32 %r
}
; run copied() => returned i32 14
define i32 @copied() {
  %r = call i32 (...) @first_twice(i32 7, i32 8)
  ret i32 %r
}
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)

; run trap() => did not return
define void @trap() {
  call void @llvm.trap()
  unreachable
}
declare void @llvm.trap()

; run assumed(0x24, 4) => returned
; run assumed(0x24, 0) => undefined behaviour: an assumed alignment does not hold
define void @assumed(ptr %p, i8 %offset) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i8 16, i8 %offset) ]
  ret void
}
declare void @llvm.assume(i1)
