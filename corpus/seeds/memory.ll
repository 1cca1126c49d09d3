; Accesses that can be forwarded, merged, split or removed.

@digits = private constant [8 x i8] c"\00\01\01\02\01\02\02\03"

define i16 @part_of_a_store(ptr align 8 dereferenceable(8) %p, i64 %x) {
  store i64 %x, ptr %p, align 8
  %q = getelementptr inbounds i8, ptr %p, i64 3
  %v = load i16, ptr %q, align 1
  ret i16 %v
}

define void @overwritten_in_part(ptr align 4 dereferenceable(32) %p, i8 %x) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 %x, i64 28, i1 false)
  %q = getelementptr inbounds i8, ptr %p, i64 24
  store i64 258, ptr %q, align 4
  %r = getelementptr inbounds i8, ptr %p, i64 25
  store i8 7, ptr %r, align 1
  ret void
}

define i32 @copy_of_a_copy(ptr align 4 dereferenceable(16) %to, ptr align 4 dereferenceable(16) %from, i32 %x) {
  %temp = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %temp, ptr align 4 %from, i64 16, i1 false)
  %second = getelementptr inbounds i32, ptr %from, i64 1
  store i32 %x, ptr %second, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %temp, i64 12, i1 false)
  %v = load i32, ptr %temp, align 4
  ret i32 %v
}

define float @union(<2 x i32> %v, i16 %half) {
  %u = alloca i64, align 8
  store <2 x i32> %v, ptr %u, align 8
  %top = getelementptr inbounds i8, ptr %u, i64 6
  store i16 %half, ptr %top, align 2
  %second = getelementptr inbounds i8, ptr %u, i64 4
  %f = load float, ptr %second, align 4
  ret float %f
}

define i32 @either_slot(i32 %x, i32 %y, i1 %c) {
  %a = alloca i32, align 4
  %b = alloca i32, align 4
  store i32 %x, ptr %a, align 4
  store i32 %y, ptr %b, align 4
  %p = select i1 %c, ptr %a, ptr %b
  store i8 1, ptr %p, align 4
  %v = load i32, ptr %a, align 4
  ret i32 %v
}

define void @conditional_stores(ptr align 4 dereferenceable(4) %p, i32 %x, i32 %y) {
entry:
  %first = icmp sgt i32 %x, 0
  br i1 %first, label %one, label %middle
one:
  store i32 %x, ptr %p, align 4
  br label %middle
middle:
  %second = icmp ult i32 %y, 9
  br i1 %second, label %two, label %done
two:
  store i32 %y, ptr %p, align 4
  br label %done
done:
  ret void
}

define void @update_a_field(ptr align 4 dereferenceable(4) %p, i8 %x) {
  %old = load i32, ptr %p, align 4
  %kept = and i32 %old, -65281
  %wide = zext i8 %x to i32
  %moved = shl nuw nsw i32 %wide, 8
  %new = or i32 %kept, %moved
  store i32 %new, ptr %p, align 4
  ret void
}

define void @four_alike(ptr align 4 dereferenceable(16) %p, i32 %x) {
  %p1 = getelementptr inbounds i32, ptr %p, i64 1
  %p2 = getelementptr inbounds i32, ptr %p, i64 2
  %p3 = getelementptr inbounds i32, ptr %p, i64 3
  %a = load i32, ptr %p, align 4
  %b = load i32, ptr %p1, align 4
  %c = load i32, ptr %p2, align 4
  %d = load i32, ptr %p3, align 4
  %a1 = add nsw i32 %a, 1
  %b1 = sub nsw i32 %b, 2
  %c1 = add nsw i32 %c, 3
  %d1 = sub nsw i32 %d, 4
  %a2 = shl i32 %a1, 1
  %b2 = shl i32 %b1, 2
  %c2 = shl i32 %c1, 1
  %d2 = shl i32 %d1, 2
  store i32 %a2, ptr %p, align 4
  store i32 %b2, ptr %p1, align 4
  store i32 %c2, ptr %p2, align 4
  store i32 %d2, ptr %p3, align 4
  ret void
}

define i8 @one_lane(ptr align 4 dereferenceable(4) %p, i8 %x, i8 %i) {
  %v = load <4 x i8>, ptr %p, align 4
  %lane = and i8 %i, 3
  %w = insertelement <4 x i8> %v, i8 %x, i8 %lane
  store <4 x i8> %w, ptr %p, align 4
  %r = extractelement <4 x i8> %w, i32 2
  ret i8 %r
}

define i1 @table_test(i64 %x) {
  %i = and i64 %x, 7
  %p = getelementptr inbounds [8 x i8], ptr @digits, i64 0, i64 %i
  %v = load i8, ptr %p, align 1
  %r = icmp ugt i8 %v, 1
  ret i1 %r
}

define i64 @distance(ptr align 4 dereferenceable(64) %p, i8 %i, i8 %j) {
  %a = and i8 %i, 7
  %b = and i8 %j, 7
  %x = getelementptr inbounds i32, ptr %p, i8 %a
  %y = getelementptr inbounds i16, ptr %p, i8 %b
  %xi = ptrtoint ptr %x to i64
  %yi = ptrtoint ptr %y to i64
  %d = sub i64 %xi, %yi
  %before = icmp ult ptr %x, %y
  %r = select i1 %before, i64 0, i64 %d
  ret i64 %r
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
