; Branches, switches and calls whose conditions bear on one another.

declare void @event(i8)

define i8 @implied_bounds(i8 %i, i8 %n) {
entry:
  %below = icmp ult i8 %i, %n
  br i1 %below, label %inside, label %outside
inside:
  %next = add nuw i8 %i, 1
  %fits = icmp ule i8 %next, %n
  %left = sub i8 %n, %i
  %r = select i1 %fits, i8 %left, i8 -1
  ret i8 %r
outside:
  ret i8 0
}

define i1 @chain_of_orders(i8 %a, i8 %b, i8 %c) {
entry:
  %twice = shl nsw i8 %a, 1
  %first = icmp slt i8 %twice, %b
  %second = icmp sle i8 %b, %c
  %both = select i1 %first, i1 %second, i1 false
  br i1 %both, label %then, label %else
then:
  %gap = sub nsw i8 %c, %a
  %r = icmp sgt i8 %gap, %a
  ret i1 %r
else:
  ret i1 %first
}

define i16 @known_range(i16 %x, i16 %y) {
entry:
  %shifted = add i16 %x, 20
  %near = icmp ult i16 %shifted, 50
  br i1 %near, label %then, label %else
then:
  %q = sdiv i16 %x, 7
  %m = call i16 @llvm.abs.i16(i16 %x, i1 false)
  %r = urem i16 %m, 20
  %s = ashr i16 %r, 1
  %sum = add i16 %q, %s
  ret i16 %sum
else:
  ret i16 %y
}

define i8 @state_machine(i8 %x, i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @event(i8 1)
  %odd = and i8 %x, 1
  br label %join
join:
  %state = phi i8 [ %odd, %left ], [ 2, %entry ]
  switch i8 %state, label %other [
    i8 0, label %zero
    i8 2, label %two
  ]
zero:
  ret i8 %x
two:
  call void @event(i8 %x)
  ret i8 7
other:
  ret i8 %state
}

define i32 @days(i8 %month) {
entry:
  %m = add i8 %month, -1
  switch i8 %m, label %done [
    i8 1, label %short
    i8 3, label %thirty
    i8 5, label %thirty
    i8 8, label %thirty
    i8 10, label %thirty
  ]
short:
  br label %done
thirty:
  br label %done
done:
  %n = phi i32 [ 31, %entry ], [ 28, %short ], [ 30, %thirty ]
  ret i32 %n
}

define i8 @powers(i8 %x) {
entry:
  switch i8 %x, label %done [
    i8 1, label %a
    i8 2, label %b
    i8 4, label %c
    i8 64, label %d
  ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
d:
  br label %done
done:
  %r = phi i8 [ 0, %entry ], [ 100, %a ], [ 110, %b ], [ 120, %c ], [ -126, %d ]
  ret i8 %r
}

define i1 @is_separator(i8 %c, i1 %also) {
entry:
  %comma = icmp eq i8 %c, 44
  %space = icmp eq i8 %c, 32
  %tab = icmp eq i8 %c, 9
  %a = select i1 %comma, i1 true, i1 %space
  %b = select i1 %a, i1 true, i1 %also
  %any = or i1 %b, %tab
  br i1 %any, label %yes, label %no
yes:
  call void @event(i8 %c)
  ret i1 true
no:
  ret i1 false
}

define i8 @common_work(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nsw i8 %x, %y
  call void @event(i8 %a)
  %s = shl nuw i8 %a, 1
  br label %join
right:
  %b = add nuw i8 %y, %x
  call void @event(i8 3)
  %t = shl i8 %b, 1
  br label %join
join:
  %r = phi i8 [ %s, %left ], [ %t, %right ]
  %again = add i8 %x, %y
  %sum = xor i8 %r, %again
  ret i8 %sum
}

define float @equal_floats(float %x, float %y) {
entry:
  %same = fcmp oeq float %x, 2.0
  br i1 %same, label %then, label %else
then:
  %q = fdiv float %y, %x
  ret float %q
else:
  ret float %x
}

define i8 @power(i8 %base, i8 %exponent) {
  %n = and i8 %exponent, 7
  %r = call i8 @power_step(i8 %base, i8 %n)
  ret i8 %r
}

define internal i8 @power_step(i8 %base, i8 %n) {
entry:
  %stop = icmp eq i8 %n, 0
  br i1 %stop, label %one, label %more
one:
  ret i8 1
more:
  %fewer = add i8 %n, -1
  %rest = call i8 @power_step(i8 %base, i8 %fewer)
  %r = mul i8 %rest, %base
  ret i8 %r
}

define i8 @two_callers(i8 %x) {
  %low = and i8 %x, 3
  %a = call i8 @clip(i8 %low, i8 2)
  %b = call i8 @clip(i8 9, i8 5)
  %r = add i8 %a, %b
  ret i8 %r
}

define internal i8 @clip(i8 %x, i8 %limit) {
  %over = icmp ugt i8 %x, %limit
  %r = select i1 %over, i8 %limit, i8 %x
  ret i8 %r
}

declare i16 @llvm.abs.i16(i16, i1)
