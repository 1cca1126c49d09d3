; Every target compiles these rightly, BPF included.

@table = private constant [4 x i16] [i16 7, i16 -9, i16 300, i16 0]
@total = global i64 5
@calls = internal global i32 0
@outer = external global [3 x i32]

declare signext i8 @ask(i8 zeroext, i16 signext, i64)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare void @fill(ptr)
declare void @stop(i32) noreturn

define i64 @junk_above(i1 %a, i8 %b, i13 %c, i32 %d, i47 %e) {
  %wa = sext i1 %a to i64
  %wb = zext i8 %b to i64
  %wc = sext i13 %c to i64
  %wd = zext i32 %d to i64
  %we = sext i47 %e to i64
  %s = add i64 %wa, %wb
  %t = xor i64 %wc, %wd
  %u = sub i64 %s, %t
  %v = mul i64 %u, %we
  ret i64 %v
}

define signext i16 @extended(i8 signext %a, i16 zeroext %b, i32 zeroext %c, i40 signext %d) {
  %wa = sext i8 %a to i64
  %wb = zext i16 %b to i64
  %wc = zext i32 %c to i64
  %wd = sext i40 %d to i64
  %s = add i64 %wa, %wb
  %t = add i64 %wc, %wd
  %u = xor i64 %s, %t
  %v = lshr i64 %u, 27
  %r = trunc i64 %v to i16
  ret i16 %r
}

define i64 @fresh_globals(i32 %i) {
  %n = load i32, ptr @calls
  %m = add i32 %n, 1
  store i32 %m, ptr @calls
  %k = and i32 %i, 3
  %p = getelementptr i16, ptr @table, i32 %k
  %e = load i16, ptr %p
  %w = sext i16 %e to i64
  %old = load i64, ptr @total
  %new = add i64 %old, %w
  store i64 %new, ptr @total
  %q = getelementptr i32, ptr @outer, i32 2
  %o = load i32, ptr %q
  %mo = add i32 %m, %o
  %r = zext i32 %mo to i64
  ret i64 %r
}

define ptr @pointers(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 1
  store i32 %v, ptr %q, align 2
  %r = getelementptr i8, ptr %q, i32 3
  ret ptr %r
}

define i32 @externals(i32 %x, i64 %y) {
  %cell = alloca i32
  store i32 %x, ptr %cell
  call void @fill(ptr %cell)
  %now = load i32, ptr %cell
  %a = trunc i32 %x to i8
  %b = trunc i32 %now to i16
  %told = call signext i8 @ask(i8 zeroext %a, i16 signext %b, i64 %y)
  %wide = sext i8 %told to i32
  %one = call i32 @pure(i32 %wide)
  %two = call i32 @pure(i32 %x)
  %r = sub i32 %one, %two
  ret i32 %r
}

define void @never_returns(i32 %x) {
  call void @stop(i32 %x)
  unreachable
}

define fastcc i32 @other_convention(i32 %x, i5 %y) {
  %w = zext i5 %y to i32
  %r = shl i32 %x, %w
  ret i32 %r
}

define i32 @jump_table(i32 %x, i32 %y) {
  switch i32 %x, label %c0 [
    i32 0, label %c0
    i32 1, label %c1
    i32 2, label %c2
    i32 3, label %c3
    i32 4, label %c0
    i32 5, label %c1
    i32 6, label %c2
    i32 7, label %c3
    i32 8, label %c0
    i32 9, label %c1
    i32 10, label %c2
    i32 11, label %c3
    i32 12, label %c0
    i32 13, label %c1
  ]
c0:
  ret i32 %y
c1:
  %sum = add i32 %y, 9
  ret i32 %sum
c2:
  %product = mul i32 %y, %y
  ret i32 %product
c3:
  %shifted = lshr i32 %y, 3
  ret i32 %shifted
}

declare i32 @echo(i32 returned)

define i32 @answers_without_a_reply(i32 %x) {
  %unknown = call i32 @pure(i32 poison)
  %same = call i32 @echo(i32 %x)
  %never = icmp ne i32 %same, %x
  %r = select i1 %never, i32 %unknown, i32 %same
  ret i32 %r
}
