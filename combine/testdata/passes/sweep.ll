; passes: instcombine
target datalayout = "E"

@g = global i32 0
@h = global i32 0

declare void @other()

define i8 @forward_past_other_objects(i8 %x, i32 %y) {
  %w = zext i8 %x to i32
  store i32 %w, ptr @g
  store i32 %y, ptr @h
  %v = load i32, ptr @g
  %n = trunc i32 %v to i8
  ret i8 %n
}

define i8 @forward_part_of_a_constant(ptr %p) {
  store i32 287454020, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  ret i8 %v
}

define i32 @keep_load_after_a_store_that_may_alias(ptr %p, i32 %x) {
  store i32 %x, ptr @g
  store i8 1, ptr %p
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @keep_load_after_an_overlap(ptr %p, i32 %x, i16 %y) {
  store i32 %x, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 -1
  store i16 %y, ptr %q, align 1
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define void @overwritten(ptr %p, i8 %x) {
  %w = sext i8 %x to i16
  store i16 %w, ptr %p
  store i32 0, ptr %p
  ret void
}

define void @keep_store_before_a_call(ptr %p) {
  store i32 1, ptr %p
  call void @other()
  store i32 0, ptr %p
  ret void
}

define void @keep_volatile(ptr %p, float %x) {
  %b = bitcast float %x to i32
  store volatile i32 %b, ptr %p
  store i32 0, ptr %p
  ret void
}

define void @never_read(i8 %x) {
  %a = alloca [2 x i16]
  %q = getelementptr i16, ptr %a, i64 1
  %w = zext i8 %x to i16
  store i16 %w, ptr %q
  ret void
}

define i32 @memory_does_the_bitcast(ptr %p, ptr %q, <2 x i16> %x) {
  %f = load float, ptr %p
  %b = bitcast float %f to i32
  %c = bitcast <2 x i16> %x to float
  store float %c, ptr %q, align 2
  ret i32 %b
}

define i16 @twins(i8 %x) {
  %a = zext nneg i8 %x to i16
  %b = zext i8 %x to i16
  %r = mul i16 %a, %b
  ret i16 %r
}

define i8 @aggregates(i8 %x, i8 %y) {
  %o = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 %y)
  %d = extractvalue { i8, i1 } %o, 0
  %s = insertvalue { i8, i8 } poison, i8 %d, 0
  %t = insertvalue { i8, i8 } %s, i8 %y, 1
  %r = extractvalue { i8, i8 } %t, 0
  ret i8 %r
}

define <2 x i16> @unread_operand(<2 x i8> %x, <2 x i16> %y) {
  %w = sext <2 x i8> %x to <2 x i16>
  %r = shufflevector <2 x i16> %w, <2 x i16> %y, <2 x i32> <i32 3, i32 2>
  ret <2 x i16> %r
}

define i16 @arm_knows_its_condition(i8 %x, i16 %y) {
  %c = icmp eq i8 %x, -3
  %w = sext i8 %x to i16
  %r = select i1 %c, i16 %w, i16 %y
  ret i16 %r
}

define i8 @keep_divisor_in_an_arm(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, 1
  %d = add i8 %x, -1
  %o = or i8 %d, %y
  %q = udiv i8 100, %o
  %r = select i1 %c, i8 %q, i8 7
  ret i8 %r
}

define i16 @branches(i8 %x, i8 %y) {
entry:
  %c = icmp ne i8 %x, 5
  br i1 %c, label %other, label %five
five:
  %w = zext i8 %x to i16
  br i1 false, label %never, label %join
never:
  %n = sext i8 %y to i16
  br label %join
other:
  br label %join
join:
  %r = phi i16 [ %w, %five ], [ %n, %never ], [ 1, %other ]
  ret i16 %r
}

define i1 @switch_on_an_extension(i8 %x) {
  %w = sext i8 %x to i32
  switch i32 %w, label %no [ i32 -1, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

define i1 @keep_case_that_no_extension_gives(i8 %x) {
  %w = zext i8 %x to i32
  switch i32 %w, label %no [ i32 -1, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

@table = constant [3 x i8] c"\01\05\07"
@variable = global [3 x i8] c"\01\05\07"

define i16 @index_and_table(i64 %x) {
  %n = trunc i64 %x to i32
  %i = and i32 %n, 1
  %p = getelementptr i8, ptr @table, i32 %i
  %v = load i8, ptr %p
  %c = icmp ult i8 %v, 8
  %r = zext i1 %c to i16
  ret i16 %r
}

define i1 @keep_table_that_may_change(i64 %i) {
  %p = getelementptr i8, ptr @variable, i64 %i
  %v = load i8, ptr %p
  %c = icmp ult i8 %v, 8
  ret i1 %c
}

define i1 @conjunct_knows_the_other(i8 %x) {
  %c = icmp eq i8 %x, 4
  %t = trunc i8 %x to i1
  %r = and i1 %t, %c
  ret i1 %r
}

define i1 @keep_conjunct_that_would_be_poison(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, 100
  %s = add nsw i8 %x, %y
  %t = icmp ult i8 %s, %y
  %r = and i1 %t, %c
  ret i1 %r
}

; Where %x is true, the other operand still decides whether the result is poison.
define i1 @disjoint_needs_both(i1 %x, i1 %y) {
  %differ = xor i1 %x, %y
  %r = or disjoint i1 %x, %differ
  ret i1 %r
}

define <2 x float> @vector_over_stored_integer(ptr %p) {
  store i64 0, ptr %p
  %v = load <2 x float>, ptr %p
  ret <2 x float> %v
}
