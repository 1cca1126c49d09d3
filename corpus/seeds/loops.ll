; Loops as front ends leave them. Each runs at most a few dozen times.

define i32 @sum_of_squares(i8 %count) {
entry:
  %low = and i8 %count, 15
  %n = zext i8 %low to i32
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %square = mul nsw i32 %i, %i
  %more = add nsw i32 %sum, %square
  %next = add nsw i32 %i, 1
  br label %test
done:
  ret i32 %sum
}

define i8 @crc_byte(i8 noundef %crc, i8 noundef %data) {
entry:
  %start = xor i8 %crc, %data
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %r = phi i8 [ %start, %entry ], [ %new, %loop ]
  %shifted = shl i8 %r, 1
  %folded = xor i8 %shifted, 29
  %top = icmp slt i8 %r, 0
  %new = select i1 %top, i8 %folded, i8 %shifted
  %next = add nuw nsw i8 %i, 1
  %go = icmp ult i8 %i, 7
  br i1 %go, label %loop, label %done
done:
  ret i8 %new
}

define i16 @count_ones(i16 %x) {
entry:
  %none = icmp eq i16 %x, 0
  br i1 %none, label %done, label %loop
loop:
  %rest = phi i16 [ %x, %entry ], [ %cleared, %loop ]
  %n = phi i16 [ 0, %entry ], [ %more, %loop ]
  %more = add nsw i16 %n, 1
  %less = add i16 %rest, -1
  %cleared = and i16 %less, %rest
  %empty = icmp eq i16 %cleared, 0
  br i1 %empty, label %done, label %loop
done:
  %result = phi i16 [ 0, %entry ], [ %more, %loop ]
  ret i16 %result
}

define i32 @bit_length(i32 %x) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %half, %loop ]
  %n = phi i32 [ 0, %entry ], [ %more, %loop ]
  %half = lshr i32 %rest, 1
  %more = add nsw i32 %n, 1
  %empty = icmp eq i32 %half, 0
  br i1 %empty, label %done, label %loop
done:
  ret i32 %more
}

define i8 @gcd(i8 %a, i8 %b) {
entry:
  br label %test
test:
  %x = phi i8 [ %a, %entry ], [ %y, %body ]
  %y = phi i8 [ %b, %entry ], [ %r, %body ]
  %stop = icmp eq i8 %y, 0
  br i1 %stop, label %done, label %body
body:
  %r = urem i8 %x, %y
  br label %test
done:
  ret i8 %x
}

define i64 @last_match(ptr align 4 dereferenceable(32) %a, i32 %key) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %found = phi i64 [ -1, %entry ], [ %new, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p, align 4
  %hit = icmp sgt i32 %v, %key
  %new = select i1 %hit, i64 %i, i64 %found
  %next = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %next, 8
  br i1 %end, label %done, label %loop
done:
  ret i64 %new
}

define i32 @first_difference(ptr dereferenceable(16) %a, ptr dereferenceable(16) %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %wide = zext i32 %i to i64
  %p = getelementptr inbounds i8, ptr %a, i64 %wide
  %q = getelementptr inbounds i8, ptr %b, i64 %wide
  %x = load i8, ptr %p, align 1
  %y = load i8, ptr %q, align 1
  %same = icmp eq i8 %x, %y
  br i1 %same, label %latch, label %done
latch:
  %next = add nuw i32 %i, 1
  %go = icmp ult i32 %next, 16
  br i1 %go, label %loop, label %done
done:
  %at = phi i32 [ %i, %loop ], [ 16, %latch ]
  ret i32 %at
}

define void @shift_down(ptr align 2 dereferenceable(34) %a, i8 %count) {
entry:
  %low = and i8 %count, 15
  %n = zext i8 %low to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds i16, ptr %a, i64 %next
  %to = getelementptr inbounds i16, ptr %a, i64 %i
  %v = load i16, ptr %from, align 2
  store i16 %v, ptr %to, align 2
  %go = icmp ult i64 %i, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i8 @differences(ptr dereferenceable(32) %a, i8 %before) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %previous = phi i8 [ %before, %entry ], [ %v, %loop ]
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %p, align 1
  %d = sub i8 %v, %previous
  store i8 %d, ptr %p, align 1
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, 32
  br i1 %go, label %loop, label %done
done:
  ret i8 %previous
}

define i8 @narrow_reduction(ptr dereferenceable(32) %a, i32 %limit) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %p, align 1
  %wide = zext i8 %v to i32
  %kept = and i32 %sum, 255
  %added = add nuw nsw i32 %kept, %wide
  %take = icmp ult i32 %wide, %limit
  %new = select i1 %take, i32 %added, i32 %kept
  %next = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %next, 32
  br i1 %end, label %done, label %loop
done:
  %result = trunc i32 %new to i8
  ret i8 %result
}

define void @transpose(ptr noalias align 2 dereferenceable(32) %to, ptr noalias align 2 dereferenceable(32) %from) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %nexti, %row.end ]
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %nextj, %columns ]
  %p = getelementptr inbounds [4 x i16], ptr %from, i64 %j, i64 %i
  %q = getelementptr inbounds [4 x i16], ptr %to, i64 %i, i64 %j
  %v = load i16, ptr %p, align 2
  store i16 %v, ptr %q, align 2
  %nextj = add nuw nsw i64 %j, 1
  %moreColumns = icmp ult i64 %nextj, 4
  br i1 %moreColumns, label %columns, label %row.end
row.end:
  %nexti = add nuw nsw i64 %i, 1
  %moreRows = icmp ult i64 %nexti, 4
  br i1 %moreRows, label %rows, label %done
done:
  ret void
}

define i16 @invariant_choice(i16 %x, i16 %y, i1 %flag, i8 %count) {
entry:
  %n = and i8 %count, 7
  br label %test
test:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %v = phi i16 [ %x, %entry ], [ %new, %latch ]
  %stop = icmp eq i8 %i, 0
  br i1 %stop, label %done, label %body
body:
  br i1 %flag, label %scale, label %latch
scale:
  %a = add nsw i16 %v, %x
  %b = add nsw i16 %a, %y
  br label %latch
latch:
  %new = phi i16 [ %b, %scale ], [ %y, %body ]
  %next = add nsw i8 %i, -1
  br label %test
done:
  ret i16 %v
}

define i64 @widened_counter(i8 %start, i8 %offset) {
entry:
  %end = add i8 %start, 6
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %moved = sub nsw i8 %i, %offset
  %wide = sext i8 %moved to i64
  %more = add i64 %sum, %wide
  %next = add nsw i8 %i, 1
  %go = icmp slt i8 %next, %end
  br i1 %go, label %loop, label %done
done:
  ret i64 %more
}

define float @float_counter(float %x) {
entry:
  br label %loop
loop:
  %t = phi float [ 0.0, %entry ], [ %next, %loop ]
  %best = phi float [ %x, %entry ], [ %new, %loop ]
  %lower = fcmp olt float %t, %best
  %new = select i1 %lower, float %t, float %best
  %next = fadd float %t, 2.0
  %go = fcmp olt float %next, 9.0
  br i1 %go, label %loop, label %done
done:
  ret float %new
}
