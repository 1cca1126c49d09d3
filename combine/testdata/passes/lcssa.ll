; passes: lcssa

define i8 @two_exits_meet(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %next = add i8 %i, 1
  %found = icmp eq i8 %i, %n
  br i1 %found, label %early, label %latch
latch:
  %more = icmp ult i8 %next, 5
  br i1 %more, label %head, label %late
early:
  br label %join
late:
  br label %join
join:
  ret i8 %next
}

define i8 @leaves_two_loops(i8 %n) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %next, %outer.latch ]
  br label %inner
inner:
  %j = phi i8 [ %i, %outer ], [ %next, %inner ]
  %next = add i8 %j, 1
  %odd = trunc i8 %next to i1
  br i1 %odd, label %inner, label %outer.latch
outer.latch:
  %more = icmp ult i8 %i, 6
  br i1 %more, label %outer, label %exit
exit:
  ret i8 %next
}

; A lifetime marker must name its alloca, not a phi of it.
define void @keep_lifetime_marker(i1 %c) {
entry:
  br label %loop
loop:
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  br i1 %c, label %exit, label %loop
exit:
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
