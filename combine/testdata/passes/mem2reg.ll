; passes: mem2reg

declare void @see(ptr)

define i8 @counter(i4 %n) {
entry:
  %i = alloca i4
  %sum = alloca i8
  %unread = alloca i4
  store i4 %n, ptr %i
  store i8 0, ptr %sum
  br label %head
head:
  %left = load i4, ptr %i
  %done = icmp eq i4 %left, 0
  br i1 %done, label %exit, label %body
body:
  %less = sub i4 %left, 1
  store i4 %less, ptr %i
  store i4 %less, ptr %unread
  %old = load i8, ptr %sum
  %new = add i8 %old, 3
  store i8 %new, ptr %sum
  br label %head
exit:
  %r = load i8, ptr %sum
  ret i8 %r
}

define i8 @slot_of_slot(i8 %x) {
  %value = alloca i8
  %address = alloca ptr
  store ptr %value, ptr %address
  %p = load ptr, ptr %address
  store i8 %x, ptr %p
  %r = load i8, ptr %value
  ret i8 %r
}

; A new life starts with undef, not with the poison of the last.
define i8 @second_life() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 poison, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @keep_slots(i16 %x) {
  %escaped = alloca i8
  %punned = alloca i16
  %volatile = alloca i8
  call void @see(ptr %escaped)
  store i16 %x, ptr %punned
  store volatile i8 0, ptr %volatile
  %r = load i8, ptr %punned
  ret i8 %r
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
