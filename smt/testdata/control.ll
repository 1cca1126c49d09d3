; Loops, recursion and followed calls.
define internal i8 @count(i8 %n) {
  %done = icmp eq i8 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i8 0
step:
  %less = sub i8 %n, 1
  %rest = call i8 @count(i8 %less)
  %r = add i8 %rest, 1
  ret i8 %r
}

; open_loop: bounded at most 8 times
define i8 @src_open_loop(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %exit
body:
  %j = add i8 %i, 1
  %t = add i8 %s, 2
  br label %head
exit:
  ret i8 %s
}
define i8 @tgt_open_loop(i8 %n) {
  %r = shl i8 %n, 1
  ret i8 %r
}

; short_loop: proved
define i8 @src_short_loop(i8 %n) {
entry:
  %m = and i8 %n, 7
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i8 %i, %m
  br i1 %more, label %body, label %exit
body:
  %j = add i8 %i, 1
  %t = add i8 %s, 2
  br label %head
exit:
  ret i8 %s
}
define i8 @tgt_short_loop(i8 %n) {
  %m = and i8 %n, 7
  %r = shl i8 %m, 1
  ret i8 %r
}

; fixed_loop: proved
define i8 @src_fixed_loop(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i8 %i, 20
  br i1 %more, label %body, label %exit
body:
  %j = add i8 %i, 1
  %t = add i8 %s, 2
  br label %head
exit:
  ret i8 %s
}
define i8 @tgt_fixed_loop(i8 %n) {
  ret i8 40
}

; late_failure: refuted value
define i8 @src_late_failure(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %s = phi i8 [ 0, %entry ], [ %t, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %exit
body:
  %j = add i8 %i, 1
  %t = add i8 %s, 2
  br label %head
exit:
  ret i8 %s
}
define i8 @tgt_late_failure(i8 %n) {
  %six = icmp eq i8 %n, 6
  %d = shl i8 %n, 1
  %r = select i1 %six, i8 0, i8 %d
  ret i8 %r
}

; endless_target: undecided end within the bound
define i8 @src_endless_target(i8 %n) {
  ret i8 0
}
define i8 @tgt_endless_target(i8 %n) {
  br label %spin
spin:
  br label %spin
}

; irreducible: proved
define i8 @src_irreducible(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %p = phi i8 [ 0, %entry ], [ %q1, %b ]
  %p1 = add i8 %p, 1
  %stop = icmp ugt i8 %p1, 3
  br i1 %stop, label %exit, label %b
b:
  %q = phi i8 [ 0, %entry ], [ %p1, %a ]
  %q1 = add i8 %q, 1
  br label %a
exit:
  ret i8 %p1
}
define i8 @tgt_irreducible(i1 %c) {
  %r = select i1 %c, i8 5, i8 4
  ret i8 %r
}

; recursion: bounded at most 8 deep
define i8 @src_recursion(i8 %n) {
  %r = call i8 @count(i8 %n)
  ret i8 %r
}
define i8 @tgt_recursion(i8 %n) {
  ret i8 %n
}

; short_recursion: proved
define i8 @src_short_recursion(i8 %n) {
  %m = and i8 %n, 3
  %r = call i8 @count(i8 %m)
  ret i8 %r
}
define i8 @tgt_short_recursion(i8 %n) {
  %m = and i8 %n, 3
  ret i8 %m
}

define internal i8 @second(i8 %first, ...) {
  %list = alloca [32 x i8]
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i64
  %r = va_arg ptr %list, i8
  ret i8 %r
}
declare void @llvm.va_start.p0(ptr)

; variadic: bounded va_list
define i8 @src_variadic(i8 %n) {
  %r = call i8 (i8, ...) @second(i8 0, i64 1, i8 %n)
  ret i8 %r
}
define i8 @tgt_variadic(i8 %n) {
  ret i8 %n
}
