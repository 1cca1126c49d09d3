; report: https://github.com/llvm/llvm-project/pull/109240
; stage: opt
; args: -passes=sroa
; wrong-in: 15 16 19 22 23
; right-in: 13 14
; witness: f(poison, 0) must give 0; the compiled code gives poison
; fault: A narrow store becomes a mask and an or of the slot's old value, which may be poison.
; found-by: mutants of LLVM's tests

define i8 @f(i16 %old, i8 %new) {
  %slot = alloca [4 x i16]
  call void @llvm.lifetime.start.p0(i64 8, ptr %slot)
  store i16 %old, ptr %slot
  store i8 %new, ptr %slot
  %r = load i8, ptr %slot
  ret i8 %r
}
declare void @llvm.lifetime.start.p0(i64, ptr)
