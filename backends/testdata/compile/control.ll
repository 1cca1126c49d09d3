; Every function here must be "tested" on every target.

define i32 @rotating_phis(i32 %x, i32 %y, i32 %z, i3 %trips) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %c, %loop ]
  %c = phi i32 [ %z, %entry ], [ %a, %loop ]
  %i = phi i3 [ 0, %entry ], [ %next, %loop ]
  %next = add i3 %i, 1
  %done = icmp eq i3 %i, %trips
  br i1 %done, label %exit, label %loop
exit:
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @irreducible(i1 %start, i32 %x, i32 %y) {
entry:
  br i1 %start, label %left, label %right
left:
  %l = phi i32 [ 1, %entry ], [ %r1, %right ]
  %ln = phi i8 [ 0, %entry ], [ %rn1, %right ]
  %l1 = add i32 %l, %x
  br label %right
right:
  %r = phi i32 [ 2, %entry ], [ %l1, %left ]
  %rn = phi i8 [ 0, %entry ], [ %ln, %left ]
  %r1 = mul i32 %r, %y
  %rn1 = add i8 %rn, 1
  %again = icmp ult i8 %rn1, 4
  br i1 %again, label %left, label %exit
exit:
  ret i32 %r1
}

define i8 @wide_switch(i128 %x) {
entry:
  switch i128 %x, label %exit [
    i128 -2, label %a  i128 -1, label %b  i128 0, label %a  i128 1, label %c
    i128 18446744073709551615, label %c  i128 18446744073709551616, label %b
    i128 18446744073709551617, label %a  i128 18446744073709551619, label %exit
  ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %r = phi i8 [ 0, %entry ], [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ]
  ret i8 %r
}

define internal { i128, i8, i64 } @many(i8 signext %a, i128 %b, i64 %c, i128 %d, i16 %e, i64 %f) {
  %bd = sub i128 %b, %d
  %narrow = trunc i16 %e to i8
  %ae = xor i8 %a, %narrow
  %cf = sub i64 %c, %f
  %one = insertvalue { i128, i8, i64 } poison, i128 %bd, 0
  %two = insertvalue { i128, i8, i64 } %one, i8 %ae, 1
  %all = insertvalue { i128, i8, i64 } %two, i64 %cf, 2
  ret { i128, i8, i64 } %all
}

@callees = constant [1 x ptr] [ptr @many]

define { i128, i8, i64 } @stack_arguments(i128 %x, i64 %y, i8 %z) {
  %callee = load ptr, ptr @callees
  %r = call { i128, i8, i64 } %callee(i8 signext %z, i128 3, i64 %y, i128 %x, i16 -5, i64 77)
  ret { i128, i8, i64 } %r
}

define internal i64 @third(i32 %named, ...) {
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i32
  %c = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %ab = sub i32 %a, %b
  %wide = sext i32 %ab to i64
  %r = xor i64 %wide, %c
  ret i64 %r
}

define i64 @variadic(i32 %x, i64 %y) {
  %r = call i64 (i32, ...) @third(i32 0, i32 %x, i32 9, i64 %y)
  ret i64 %r
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
