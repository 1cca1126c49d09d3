; passes: loop-simplify

declare void @work()
declare i32 @personality(...)

; Two entries, two back edges, and an exit that the entry shares. The loop's
; description moves to the new latch.
define i8 @all_three(i8 %n, i1 %c) {
entry:
  br i1 %c, label %head, label %side
side:
  %none = icmp eq i8 %n, 0
  br i1 %none, label %exit, label %head
head:
  %i = phi i8 [ 0, %entry ], [ 1, %side ], [ %odd, %step ], [ %even, %more ]
  %done = icmp uge i8 %i, 9
  br i1 %done, label %exit, label %step
step:
  %odd = add i8 %i, 1
  br i1 %c, label %head, label %more, !llvm.loop !0
more:
  %even = add i8 %i, 2
  br label %head, !llvm.loop !0
exit:
  %r = phi i8 [ -1, %side ], [ %i, %head ]
  ret i8 %r
}

define void @shared_landing_pad(i1 %c) personality ptr @personality {
entry:
  invoke void @work() to label %head unwind label %pad
head:
  invoke void @work() to label %latch unwind label %pad
latch:
  br i1 %c, label %exit, label %head
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
exit:
  ret void
}

; A cycle with two ways in is no loop.
define void @keep_irreducible(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %c, label %exit, label %b
b:
  br label %a
exit:
  ret void
}

!0 = distinct !{!0}
