; Memory, provenance, and what attributes promise about them.
@table = constant [4 x i8] c"\01\02\04\08"
@cell = global i32 0
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @malloc(i64)
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}

; forward: proved
define i32 @src_forward(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @tgt_forward(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 2
}

; alias: refuted value
define i32 @src_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; noalias: proved
define i32 @src_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; gained_noalias: refuted undefined behaviour
define i32 @src_gained_noalias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 0
}
define i32 @tgt_gained_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 0
}

; lost_store: refuted memory
define void @src_lost_store() {
  store i32 1, ptr @cell
  ret void
}
define void @tgt_lost_store() {
  ret void
}

; new_load: refuted undefined behaviour
define i32 @src_new_load(ptr %p, ptr %q) {
  ret i32 0
}
define i32 @tgt_new_load(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  ret i32 0
}

; alignment: refuted undefined behaviour
define i32 @src_alignment(ptr %p, ptr %q) {
  %r = load i32, ptr %p, align 2
  ret i32 %r
}
define i32 @tgt_alignment(ptr %p, ptr %q) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

; gained_inbounds: refuted poison
define ptr @src_gained_inbounds(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 9
  ret ptr %r
}
define ptr @tgt_gained_inbounds(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 9
  ret ptr %r
}

; provenance: refuted value
define ptr @src_provenance(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_provenance(ptr %p, ptr %q) {
  ret ptr %q
}

; byte_order: proved
define i8 @src_byte_order(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_byte_order(i32 %x) {
  %r = trunc i32 %x to i8
  ret i8 %r
}

; table: proved
define i8 @src_table(i64 %i) {
  %p = getelementptr i8, ptr @table, i64 %i
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_table(i64 %i) {
  %n = trunc i64 %i to i8
  %r = shl i8 1, %n
  ret i8 %r
}

; mutable_global: refuted value
define i32 @src_mutable_global() {
  %r = load i32, ptr @cell
  ret i32 %r
}
define i32 @tgt_mutable_global() {
  ret i32 0
}

; copy: proved
define i32 @src_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret i32 0
}
define i32 @tgt_copy(ptr %p, ptr %q) {
  %v = load <4 x i8>, ptr %q, align 1
  store <4 x i8> %v, ptr %p, align 1
  ret i32 0
}

; short_memset: refuted memory
define void @src_short_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 200, i1 false)
  ret void
}
define void @tgt_short_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 199, i1 false)
  ret void
}

; argument_memory: proved
define i32 @src_argument_memory(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 0
}
define i32 @tgt_argument_memory(ptr writeonly captures(none) %p, ptr %q) memory(argmem: write) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 0
}

; false_readonly: refuted undefined behaviour
define i32 @src_false_readonly(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 0
}
define i32 @tgt_false_readonly(ptr readonly %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 0
}

; false_nocapture: refuted undefined behaviour
define void @src_false_nocapture(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_false_nocapture(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}

; tbaa: refuted memory
define i32 @src_tbaa(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_tbaa(ptr %p, ptr %q) {
  %r = load i32, ptr %p, !tbaa !0
  ret i32 %r
}

; atomic: bounded seq_cst is not modelled
define i32 @src_atomic(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}
define i32 @tgt_atomic(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  ret i32 %r
}

; integer_address: bounded made from an integer
define i8 @src_integer_address(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %q = inttoptr i64 %n to ptr
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_integer_address(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %q = inttoptr i64 %n to ptr
  %r = load i8, ptr %q
  %s = add i8 %r, 0
  ret i8 %s
}

; heap: bounded malloc
define i8 @src_heap() {
  %p = call ptr @malloc(i64 1)
  store i8 3, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_heap() {
  ret i8 3
}

@elsewhere = external global i8

; external_contents: refuted value
define i8 @src_external_contents() {
  %r = load i8, ptr @elsewhere
  ret i8 %r
}
define i8 @tgt_external_contents() {
  ret i8 0
}

; past_a_declaration: undecided cannot be replayed
define i8 @src_past_a_declaration() {
  %r = load i8, ptr getelementptr (i8, ptr @elsewhere, i64 4)
  ret i8 %r
}
define i8 @tgt_past_a_declaration() {
  unreachable
}
