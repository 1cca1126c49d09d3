; stage: opt
; args: -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(p, -128) must store 22 in byte 3; the compiled code stores poison
; fault: The first vector of an induction is its start plus multiples of the step with nsw, although such a multiple may wrap by itself.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define void @f(ptr %p, i8 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = phi i8 [ %from, %entry ], [ %more, %loop ]
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 %v, ptr %q, align 1
  %more = add nsw i8 %v, 50
  %next = add i64 %i, 1
  %go = icmp ult i64 %next, 4
  br i1 %go, label %loop, label %done
done:
  ret void
}
