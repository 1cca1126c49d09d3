; stage: opt
; args: -passes=loop-reduce
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p, q), with one byte at p and q above it, must give p; the compiled code gives poison
; fault: A pointer is recomputed from its inbounds increment, which is poison in the last round.
; tracker: no report was found
; found-by: mutants of LLVM's tests

target datalayout = "e-n8:16:32:64"
define ptr @f(ptr %start, ptr %limit) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %below = icmp ult ptr %p, %limit
  %stop = or i1 %below, false
  br i1 %stop, label %done, label %loop
done:
  ret ptr %p
}
