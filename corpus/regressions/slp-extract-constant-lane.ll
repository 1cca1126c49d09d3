; stage: opt
; args: -passes=slp-vectorizer
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: <4 x i8> %v = <0, 0, -1, -1>: the result: the source has false, and the target has true
; fault: A lane of a constant with a poison lane is taken from another vector.
; found-by: a campaign

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

define i1 @f(<4 x i8> %v) {
  %a = extractelement <4 x i8> %v, i32 0
  %b = extractelement <4 x i8> %v, i32 1
  %c = extractelement <4 x i8> %v, i32 2
  %d = extractelement <4 x i8> <i8 poison, i8 18, i8 18, i8 18>, i32 1
  %p = icmp slt i8 %a, 0
  %q = icmp slt i8 %b, 0
  %r = icmp slt i8 %c, 0
  %s = icmp slt i8 %d, 0
  %pq = select i1 %p, i1 %q, i1 false
  %pqr = select i1 %s, i1 %r, i1 false
  ret i1 %pqr
}
