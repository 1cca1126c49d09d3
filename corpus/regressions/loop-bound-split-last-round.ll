; report: https://github.com/llvm/llvm-project/issues/207360
; stage: opt
; args: -passes=loop-bound-split
; wrong-in: 14 15 16 19 22 23
; right-in:
; witness: f(1, 2) must give 1; the compiled code gives 2
; fault: The first loop ends a round early, and the second runs that round with the condition taken to be false.
; found-by: a campaign

define i8 @f(i8 %a, i8 %b) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %early = icmp ult i8 %i, -1
  br i1 %early, label %then, label %else
then:
  br label %latch
else:
  br label %latch
latch:
  %r = phi i8 [ %a, %then ], [ %b, %else ]
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, -1
  br i1 %go, label %loop, label %done
done:
  ret i8 %r
}
