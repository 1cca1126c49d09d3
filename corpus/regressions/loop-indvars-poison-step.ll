; stage: opt
; args: -passes=indvars
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(0, poison) must give 0; the compiled code gives poison
; fault: An exit value is computed as count times step, which is poison for a poison step that was never added.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i8 @f(i8 %n, i8 %step) {
entry:
  br label %loop
loop:
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %more = add i8 %sum, %step
  %next = add i8 %i, 1
  %go = icmp ult i8 %i, %n
  br i1 %go, label %loop, label %done
done:
  ret i8 %sum
}
