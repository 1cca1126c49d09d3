declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
@text = constant [4 x i8] c"abc\00"
@counter = internal global i8 7
@visible = global i8 0

; run load_at(&8, 4) => returned i32 0
; run load_at(&8, 2) => undefined behaviour: misaligned access
; run load_at(&8, 8) => undefined behaviour: access out of bounds
; run load_at(null, 0) => undefined behaviour: access through a pointer to no object
; run load_at(poison, 0) => undefined behaviour
define i32 @load_at(ptr %p, i64 %at) {
  %q = getelementptr i8, ptr %p, i64 %at
  %r = load i32, ptr %q, align 4
  ret i32 %r
}

; run inbounds(&8, 8) => returned ptr object0+8
; run inbounds(&8, 9) => returned ptr poison
; run inbounds(null, 1) => returned ptr poison
; run inbounds(null, 0) => returned ptr null
define ptr @inbounds(ptr %p, i64 %at) {
  %r = getelementptr inbounds i8, ptr %p, i64 %at
  ret ptr %r
}
; run@16 zero_offset(&8) => returned ptr poison
; run@17 zero_offset(&8) => returned ptr object0+9
define ptr @zero_offset(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 9
  %r = getelementptr inbounds i8, ptr %q, i64 0
  ret ptr %r
}
; run wraps(16, <-1, -17>) => returned <2 x ptr> <0xf, poison>
define <2 x ptr> @wraps(ptr %p, <2 x i64> %at) {
  %r = getelementptr nusw i8, ptr %p, <2 x i64> %at
  ret <2 x ptr> %r
}

; A pointer cannot reach another object, even at the right address.
; run provenance(&1, &1) => undefined behaviour: access out of bounds
define i8 @provenance(ptr %p, ptr %q) {
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %q to i64
  %distance = sub i64 %to, %from
  %moved = getelementptr i8, ptr %p, i64 %distance
  %r = load i8, ptr %moved
  ret i8 %r
}
; run round_trip() => returned i8 98
define i8 @round_trip() {
  %r = load i8, ptr inttoptr (i64 add (i64 ptrtoint (ptr @text to i64), i64 1) to ptr)
  ret i8 %r
}

; run write_constant() => undefined behaviour: write to a constant
define void @write_constant() {
  store i8 0, ptr @text
  ret void
}

; run lifetime(false) => returned i8 poison
; run lifetime(true) => undefined behaviour: write to an alloca outside its lifetime
define i8 @lifetime(i1 %write) {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  %r = load i8, ptr %p
  br i1 %write, label %late, label %done
late:
  store i8 1, ptr %p
  br label %done
done:
  ret i8 %r
}

; run freed() => undefined behaviour: access to an object that no longer exists
define i8 @freed() {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}
; run length() => returned i64 3
define i64 @length() {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}

; run copy(&8, 4) => returned
; run copy(&8, 0) => returned
; run copy(&8, 3) => undefined behaviour: memcpy between overlapping bytes
define void @copy(ptr %p, i64 %at) {
  %q = getelementptr i8, ptr %p, i64 %at
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}

; run@15 ranged(&1) => undefined behaviour: a value outside its !range
; run@16 ranged(&1) => returned i8 poison
define i8 @ranged(ptr %p) {
  %r = load i8, ptr %p, !range !{i8 1, i8 5}
  ret i8 %r
}
; run@15 nonnull(&8) => undefined behaviour
; run@16 nonnull(&8) => returned ptr poison
define ptr @nonnull(ptr %p) {
  %r = load ptr, ptr %p, !nonnull !{}
  ret ptr %r
}
; run aligned(0x18) => returned ptr poison
; run aligned(0x20) => returned ptr 0x20
define ptr @aligned(ptr align 16 %p) {
  ret ptr %p
}
; run dereferenceable(&3) => undefined behaviour
define void @dereferenceable(ptr dereferenceable(4) %p) {
  ret void
}

; run atomics(&4) => returned { i32, i1 } {-1, true}
define { i32, i1 } @atomics(ptr %p) {
  atomicrmw nand ptr %p, i32 5 seq_cst
  fence seq_cst
  %r = cmpxchg ptr %p, i32 -1, i32 3 seq_cst seq_cst
  ret { i32, i1 } %r
}

; The top bits of an i20 in memory, and the padding of a struct, may be anything.
; compare spare_bits(&4) => agrees
define void @src_spare_bits(ptr %p) {
  store i20 5, ptr %p
  ret void
}
define void @tgt_spare_bits(ptr %p) {
  store i24 u0xF00005, ptr %p
  ret void
}
; compare padding(&4) => differs: memory: byte 1 of object0 at the end: the source has 00, and the target has undef
define void @src_padding(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_padding(ptr %p) {
  store { i8, i16 } zeroinitializer, ptr %p
  ret void
}

; compare pointer_as_integer(&8, &8) => agrees
define void @src_pointer_as_integer(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}
define void @tgt_pointer_as_integer(ptr %p, ptr %q) {
  %slot = alloca ptr
  store ptr %q, ptr %slot
  %bits = load i64, ptr %slot
  store i64 %bits, ptr %p
  ret void
}

; compare over_aligned() => differs: undefined behaviour
define void @src_over_aligned() {
  %p = alloca i64, align 4
  store i64 0, ptr %p, align 4
  ret void
}
define void @tgt_over_aligned() {
  %p = alloca i64, align 4
  store i64 0, ptr %p, align 8
  ret void
}

; compare address() => inconclusive
define i64 @src_address() {
  %p = alloca i8
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @tgt_address() {
  ret i64 64
}

; exhaust initializer() => agrees on the choices tried
define i8 @src_initializer() {
  %r = load i8, ptr @counter
  ret i8 %r
}
define i8 @tgt_initializer() {
  ret i8 7
}
; compare shared_global() => differs: memory
define void @src_shared_global() {
  store i8 1, ptr @counter
  ret void
}
define void @tgt_shared_global() {
  ret void
}

; compare claims_argmem(&1) => differs: undefined behaviour
define void @src_claims_argmem(ptr %p) {
  store i8 1, ptr @visible
  ret void
}
define void @tgt_claims_argmem(ptr %p) memory(argmem: readwrite) {
  store i8 1, ptr @visible
  ret void
}
; compare claims_nocapture(&8, &1) => differs: undefined behaviour
define void @src_claims_nocapture(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}
define void @tgt_claims_nocapture(ptr %p, ptr captures(none) %q) {
  store ptr %q, ptr %p
  ret void
}
; compare claims_initializes(&2) => differs: memory
define void @src_claims_initializes(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_claims_initializes(ptr initializes((0, 2)) %p) {
  store i8 1, ptr %p
  ret void
}

define void @swap(ptr noalias %p, ptr %q) {
  %x = load i8, ptr %q
  store i8 %x, ptr %p
  ret void
}
; run aliased(&2, 1) => returned
; run aliased(&2, 0) => undefined behaviour
define void @aliased(ptr %p, i64 %at) {
  %q = getelementptr i8, ptr %p, i64 %at
  call void @swap(ptr %p, ptr %q)
  ret void
}
; run tail() => undefined behaviour: a read that an attribute or a tail marker rules out
define void @tail() {
  %p = alloca i8
  tail call void @swap(ptr @visible, ptr %p)
  ret void
}

; Below the alloca's alignment an or has one outcome, so a wrong guess at it is certain to be wrong.
; compare or_offset(1, 2) => agrees
; compare or_offset(0, 2) => agrees
; compare or_offset(2, 2) => differs
define i8 @src_or_offset(i64 %offset, i64 %bits) {
  %slot = alloca i64, align 8
  store i64 u0x0706050403020100, ptr %slot
  %moved = getelementptr i8, ptr %slot, i64 %offset
  %address = ptrtoint ptr %moved to i64
  %or = or i64 %address, %bits
  %p = inttoptr i64 %or to ptr
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_or_offset(i64 %offset, i64 %bits) {
  %sum = add i64 %offset, %bits
  %r = trunc i64 %sum to i8
  ret i8 %r
}

; run or_disjoint(1, 2) => returned i64 3
; run or_disjoint(2, 2) => returned i64 poison
define i64 @or_disjoint(i64 %offset, i64 %bits) {
  %slot = alloca i64, align 8
  %moved = getelementptr i8, ptr %slot, i64 %offset
  %start = ptrtoint ptr %slot to i64
  %address = ptrtoint ptr %moved to i64
  %or = or disjoint i64 %bits, %address
  %r = sub i64 %or, %start
  ret i64 %r
}

; compare or_distance(4) => agrees
; compare or_distance(8) => inconclusive
define i64 @src_or_distance(i64 %bits) {
  %slot = alloca [2 x i64], align 8
  %address = ptrtoint ptr %slot to i64
  %or = or i64 %address, %bits
  %r = sub i64 %or, %address
  ret i64 %r
}
define i64 @tgt_or_distance(i64 %bits) {
  ret i64 %bits
}
