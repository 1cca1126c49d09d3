; passes: simplifycfg

declare void @work(i8)
declare void @stop() noreturn
declare i8 @calm() nounwind
declare i32 @personality(...)

define i8 @constant_branch(i8 %x) {
entry:
  %c = icmp ult i8 1, 2
  br i1 %c, label %yes, label %no
yes:
  br label %join
no:
  call void @work(i8 0)
  br label %join
join:
  %r = phi i8 [ %x, %yes ], [ 0, %no ]
  ret i8 %r
}

define i8 @diamond(i1 %c, i8 %x) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %a = add nsw i8 %x, 1
  %b = mul i8 %a, 3
  ret i8 %b
no:
  %twin = add i8 %x, 1
  %d = udiv i8 %twin, 3
  ret i8 %d
}

define void @short_circuit(i1 %a, i8 %x) {
entry:
  br i1 %a, label %second, label %exit
second:
  %b = icmp samesign ult i8 %x, 9
  br i1 %b, label %both, label %exit
both:
  call void @work(i8 1)
  br label %exit
exit:
  ret void
}

define void @run_of_cases(i8 %x) {
entry:
  switch i8 %x, label %exit [ i8 4, label %hit
                              i8 3, label %hit
                              i8 5, label %hit
                              i8 9, label %exit ]
hit:
  call void @work(i8 %x)
  br label %exit
exit:
  ret void
}

define void @thread(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %test
first:
  call void @work(i8 1)
  br label %test
test:
  %p = phi i1 [ true, %first ], [ %d, %entry ]
  br i1 %p, label %second, label %exit
second:
  call void @work(i8 2)
  br label %exit
exit:
  ret void
}

define i8 @dead_ends(i8 %x) {
entry:
  switch i8 %x, label %fine [ i8 0, label %null
                              i8 7, label %stops ]
null:
  store i8 0, ptr null
  ret i8 1
stops:
  call void @stop()
  ret i8 2
fine:
  ret i8 3
}

define i8 @cannot_unwind() personality ptr @personality {
entry:
  %r = invoke i8 @calm() to label %fine unwind label %pad
fine:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define i8 @keep_guarded_division(i8 %x, i8 %y) {
entry:
  %zero = icmp eq i8 %y, 0
  br i1 %zero, label %join, label %divide
divide:
  %q = udiv i8 %x, %y
  br label %join
join:
  %r = phi i8 [ 0, %entry ], [ %q, %divide ]
  ret i8 %r
}

define i8 @keep_optnone() noinline optnone {
entry:
  br label %next
next:
  ret i8 0
}
