; stage: opt
; args: -passes=slp-vectorizer
; wrong-in: 15 16 19 22 23
; right-in: 13 14
; witness: ptr %to = object0: byte 0 of object0 at the end: the source has 00, and the target has 15
; fault: Stores sink below a call that may unwind.
; tracker: no report was found
; found-by: a campaign

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

define void @f(ptr noalias %to) {
  store i16 0, ptr %to, align 2
  %q.1 = getelementptr i8, ptr %to, i64 2
  store i16 0, ptr %q.1, align 2
  %q.2 = getelementptr i8, ptr %to, i64 4
  store i16 0, ptr %q.2, align 2
  call void @observe()
  %q.3 = getelementptr i8, ptr %to, i64 6
  store i16 0, ptr %q.3, align 2
  ret void
}

declare void @observe()
