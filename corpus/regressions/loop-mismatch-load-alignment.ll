; stage: opt
; args: -passes=loop-idiom-vectorize -loop-idiom-vectorize-style=predicated
; wrong-in: 22 23
; right-in:
; witness: f(p, q, true) must return; the compiled code loads from p + 1 with an alignment of 16
; fault: A loop that compares bytes gets vp.load with no align, which promises the alignment of the whole vector.
; tracker: no report was found
; found-by: a loop in C that a model wrote, and no campaign

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-linux-gnu"

define i32 @f(ptr %a, ptr %b, i1 %length) "target-features"="+v" {
entry:
  %less = zext i1 %length to i32
  %n = add i32 %less, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %end = icmp eq i32 %next, %n
  br i1 %end, label %done, label %body
body:
  %at = zext i32 %next to i64
  %p = getelementptr inbounds i8, ptr %a, i64 %at
  %x = load i8, ptr %p, align 1
  %q = getelementptr inbounds i8, ptr %b, i64 %at
  %y = load i8, ptr %q, align 1
  %same = icmp eq i8 %x, %y
  br i1 %same, label %loop, label %done
done:
  %r = phi i32 [ %next, %body ], [ %next, %loop ]
  ret i32 %r
}
