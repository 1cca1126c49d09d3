; External calls and volatile accesses.
declare void @effect(i32)
declare void @take(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn

; order: refuted calls
define void @src_order() {
  call void @effect(i32 1)
  call void @effect(i32 2)
  ret void
}
define void @tgt_order() {
  call void @effect(i32 2)
  call void @effect(i32 1)
  ret void
}

; sink_branches: proved
define void @src_sink_branches(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @effect(i32 1)
  ret void
b:
  call void @effect(i32 2)
  ret void
}
define void @tgt_sink_branches(i1 %c) {
  %n = select i1 %c, i32 1, i32 2
  call void @effect(i32 %n)
  ret void
}

; may_not_return: refuted undefined behaviour
define void @src_may_not_return() {
  call void @effect(i32 1)
  unreachable
}
define void @tgt_may_not_return() {
  unreachable
}

; merge_pure: proved
define i32 @src_merge_pure(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_merge_pure(i32 %x) {
  ret i32 0
}

; merge_across_store: refuted value
define i32 @src_merge_across_store(ptr %p) {
  %a = call i32 @peek(ptr %p)
  store i8 1, ptr %p
  %b = call i32 @peek(ptr %p)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_merge_across_store(ptr %p) {
  store i8 1, ptr %p
  ret i32 0
}

; clobber: refuted value
define i8 @src_clobber(ptr %p) {
  store i8 1, ptr %p
  call void @effect(i32 0)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_clobber(ptr %p) {
  store i8 1, ptr %p
  call void @effect(i32 0)
  ret i8 1
}

; private_alloca: proved
define i8 @src_private_alloca() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @effect(i32 0)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_private_alloca() {
  call void @effect(i32 0)
  ret i8 1
}

; escaped_alloca: refuted value
define i8 @src_escaped_alloca() {
  %p = alloca i8
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @effect(i32 0)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_escaped_alloca() {
  %p = alloca i8
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @effect(i32 0)
  ret i8 1
}

; memory_at_call: refuted calls
define void @src_memory_at_call() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @take(ptr %p)
  ret void
}
define void @tgt_memory_at_call() {
  %p = alloca i8
  store i8 2, ptr %p
  call void @take(ptr %p)
  ret void
}

; gained_nounwind: refuted undefined behaviour
define void @src_gained_nounwind() {
  call void @effect(i32 0)
  ret void
}
define void @tgt_gained_nounwind() nounwind {
  call void @effect(i32 0)
  ret void
}

; gained_readonly: refuted undefined behaviour
define void @src_gained_readonly(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_gained_readonly(ptr %p) {
  call void @take(ptr readonly %p)
  ret void
}

; volatile: refuted calls
define void @src_volatile(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}
define void @tgt_volatile(ptr %p) {
  ret void
}
