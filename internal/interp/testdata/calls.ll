declare void @use(i8)
declare void @sink(ptr)
declare i8 @gen()
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @peek(ptr) memory(read) nounwind willreturn
declare i8 @slow(i8) memory(none)
declare void @die() noreturn
declare i32 @puts(ptr)
declare i32 @printf(ptr, ...)
declare i32 @personality(...)
@g = global i8 0
@line = private constant [3 x i8] c"a\0A\00"
@word = private constant [2 x i8] c"a\00"

; run fact(5) => returned i32 120
; run fact(1000) => out of fuel
define i32 @fact(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %one, label %more
one:
  ret i32 1
more:
  %less = sub i32 %n, 1
  %rest = call i32 @fact(i32 %less)
  %r = mul i32 %rest, %n
  ret i32 %r
}

@table = internal constant [2 x ptr] [ptr @fact, ptr null]
; run indirect(0) => returned i32 6
; run indirect(1) => undefined behaviour: call through a null pointer
define i32 @indirect(i8 %i) {
  %slot = getelementptr ptr, ptr @table, i8 %i
  %f = load ptr, ptr %slot
  %r = call i32 %f(i32 3)
  ret i32 %r
}

; run convention() => undefined behaviour
define i32 @convention() {
  %r = call fastcc i32 @fact(i32 1)
  ret i32 %r
}

define void @clobber(ptr byval(i8) %p) {
  store i8 9, ptr %p
  ret void
}
; run byval(&1) => returned i8 0
define i8 @byval(ptr %p) {
  call void @clobber(ptr byval(i8) %p)
  %r = load i8, ptr %p
  ret i8 %r
}

define i32 @second(i32 %n, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %b
}
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
; run varargs() => returned i32 8
define i32 @varargs() {
  %r = call i32 (i32, ...) @second(i32 2, i32 7, i32 8)
  ret i32 %r
}

; run dies() => did not return
define void @dies() {
  call void @die()
  unreachable
}

; exhaust event() => agrees
define void @src_event(i8 %x) {
  %y = add i8 %x, %x
  call void @use(i8 %y)
  ret void
}
define void @tgt_event(i8 %x) {
  %y = shl i8 %x, 1
  call void @use(i8 %y)
  ret void
}

; compare order() => differs: calls: event 1: the source has the call @use(1), and the target has the call @use(2)
define void @src_order() {
  call void @use(i8 1)
  call void @use(i8 2)
  ret void
}
define void @tgt_order() {
  call void @use(i8 2)
  call void @use(i8 1)
  ret void
}

; compare merge_pure(3) => agrees
; compare merge_pure(poison) => agrees
define i8 @src_merge_pure(i8 %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_merge_pure(i8 %x) {
  ret i8 0
}

; A call that writes nothing may be merged with an equal one even if it may not return.
; compare merge_slow(3) => agrees
define i8 @src_merge_slow(i8 %x) {
  %a = call i8 @slow(i8 %x)
  %b = call i8 @slow(i8 %x)
  ret i8 %b
}
define i8 @tgt_merge_slow(i8 %x) {
  %a = call i8 @slow(i8 %x)
  ret i8 %a
}

; compare merge_across_store(&1) => differs: value
define i8 @src_merge_across_store(ptr %p) {
  %a = call i8 @peek(ptr %p)
  store i8 7, ptr %p
  %b = call i8 @peek(ptr %p)
  ret i8 %b
}
define i8 @tgt_merge_across_store(ptr %p) {
  %a = call i8 @peek(ptr %p)
  store i8 7, ptr %p
  ret i8 %a
}

; compare forward_across_call() => differs: value
define i8 @src_forward_across_call() {
  store i8 5, ptr @g
  call void @use(i8 0)
  %r = load i8, ptr @g
  ret i8 %r
}
define i8 @tgt_forward_across_call() {
  store i8 5, ptr @g
  call void @use(i8 0)
  ret i8 5
}

; compare store_before_call() => differs: calls
define void @src_store_before_call() {
  %p = alloca i8
  store i8 5, ptr %p
  call void @sink(ptr %p)
  ret void
}
define void @tgt_store_before_call() {
  %p = alloca i8
  call void @sink(ptr %p)
  ret void
}

; compare noalias_store(&1) => agrees
define void @src_noalias_store(ptr noalias %p) nounwind {
  store i8 1, ptr %p
  call void @use(i8 0)
  store i8 2, ptr %p
  ret void
}
define void @tgt_noalias_store(ptr noalias %p) nounwind {
  call void @use(i8 0)
  store i8 2, ptr %p
  ret void
}

; The call may not return, so the division cannot go before it.
; exhaust hoist() => differs: undefined behaviour
define i8 @src_hoist(i8 %x) {
  call void @use(i8 %x)
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt_hoist(i8 %x) {
  %r = udiv i8 1, %x
  call void @use(i8 %x)
  ret i8 %r
}

; compare claims_willreturn() => differs: undefined behaviour
define void @src_claims_willreturn() {
  call void @use(i8 0)
  ret void
}
define void @tgt_claims_willreturn() willreturn {
  call void @use(i8 0)
  ret void
}

; compare claims_readonly() => differs: calls
define void @src_claims_readonly() {
  call void @use(i8 0)
  ret void
}
define void @tgt_claims_readonly() memory(read) {
  call void @use(i8 0)
  ret void
}

; compare claims_range() => differs: poison
define i8 @src_claims_range() {
  %r = call i8 @gen()
  ret i8 %r
}
define i8 @tgt_claims_range() {
  %r = call range(i8 0, 4) i8 @gen()
  ret i8 %r
}

; compare drops_range() => agrees
define i8 @src_drops_range() {
  %r = call noundef range(i8 0, 4) i8 @gen()
  ret i8 %r
}
define i8 @tgt_drops_range() {
  %r = call i8 @gen()
  %low = and i8 %r, 3
  ret i8 %low
}

; compare landing() => differs: value
define i8 @src_landing() personality ptr @personality {
  invoke void @use(i8 0) to label %fine unwind label %caught
fine:
  ret i8 0
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 1
}
define i8 @tgt_landing() personality ptr @personality {
  invoke void @use(i8 0) to label %fine unwind label %caught
fine:
  ret i8 0
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 2
}

; compare library() => agrees
define void @src_library() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_library() {
  call i32 @puts(ptr @word)
  ret void
}

; compare volatile(&1) => differs: calls
define void @src_volatile(ptr %p) {
  store volatile i8 1, ptr %p
  store volatile i8 2, ptr %p
  ret void
}
define void @tgt_volatile(ptr %p) {
  store volatile i8 2, ptr %p
  ret void
}

; run assembly() => error: inline assembly is not modelled
define void @assembly() {
  call void asm "nop", ""()
  ret void
}

; compare punned() => agrees on the choices tried
define void @src_punned() {
  call void @use(i16 1)
  ret void
}
define void @tgt_punned() {
  call void @use(i16 1)
  ret void
}

; The callee may call back into the module, and so read or change the global.
; exhaust callback() => agrees on the choices tried
@private = internal global i8 0
define void @src_callback() nounwind {
  store i8 1, ptr @private
  call void @use(i8 0)
  store i8 2, ptr @private
  ret void
}
define void @tgt_callback() nounwind {
  call void @use(i8 0)
  store i8 2, ptr @private
  ret void
}

; run byval_misaligned(&4) => undefined behaviour
define void @byval_misaligned(ptr %p) {
  %odd = getelementptr i8, ptr %p, i64 1
  call void @clobber(ptr byval(i8) align 2 %odd)
  ret void
}

declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
; compare dead_write() => agrees
define void @src_dead_write() {
  %p = alloca i8
  call void @fill(ptr %p)
  ret void
}
define void @tgt_dead_write() {
  ret void
}

; A callee that writes only an alloca has nothing to free.
; compare claims_nofree() => agrees
define void @src_claims_nofree() {
  %p = alloca i8
  call void @fill(ptr %p)
  ret void
}
define void @tgt_claims_nofree() nofree {
  %p = alloca i8
  call void @fill(ptr %p)
  ret void
}
