; passes: inline

declare void @work(i8)
declare i32 @personality(...)
@type = external constant i8

define internal i8 @clamp(i8 %x) {
entry:
  %negative = icmp slt i8 %x, 0
  br i1 %negative, label %zero, label %same
zero:
  ret i8 0
same:
  ret i8 %x
}

define i8 @two_returns(i8 %x, i8 %y) {
entry:
  %a = call i8 @clamp(i8 %x)
  %b = call i8 @clamp(i8 %y)
  %r = add i8 %a, %b
  ret i8 %r
}

define internal i8 @bump(ptr byval(i8) %p) {
  %old = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %old
}

define i8 @by_value(ptr %p) {
  %r = call i8 @bump(ptr byval(i8) %p)
  ret i8 %r
}

define internal void @cleans_up() personality ptr @personality {
entry:
  call void @work(i8 1)
  invoke void @work(i8 2) to label %done unwind label %cleanup
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  call void @work(i8 3) nounwind
  resume { ptr, i32 } %e
done:
  ret void
}

define i8 @through_invoke(i8 %x) personality ptr @personality {
entry:
  invoke void @cleans_up() to label %fine unwind label %caught
fine:
  ret i8 0
caught:
  %r = phi i8 [ %x, %entry ]
  %e = landingpad { ptr, i32 } catch ptr @type
  ret i8 %r
}

define internal void @waits(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @loses_mustprogress(i1 %c) mustprogress {
  call void @waits(i1 %c)
  ret void
}

define weak i8 @replaceable() {
  ret i8 1
}

define i8 @shy() noinline {
  ret i8 2
}

define i8 @keep_calls() {
  %a = call i8 @replaceable()
  %b = call i8 @shy()
  %r = add i8 %a, %b
  ret i8 %r
}

declare i64 @llvm.readcyclecounter()

define internal i64 @clock() {
  %t = call i64 @llvm.readcyclecounter()
  ret i64 %t
}

define i64 @intrinsic_stays_a_call() personality ptr @personality {
entry:
  %t = invoke i64 @clock() to label %fine unwind label %caught
fine:
  ret i64 %t
caught:
  %e = landingpad { ptr, i32 } cleanup
  ret i64 0
}
