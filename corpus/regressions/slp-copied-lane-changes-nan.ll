; stage: opt
; args: -passes=slp-vectorizer
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(p, a signaling NaN, 0.0) must store that NaN; the compiled code may store another
; fault: A lane that is only copied is multiplied by 1.0 or added to -0.0, which need not keep the bits of a NaN.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

define void @f(ptr %p, float %copied, float %x) {
  %product = fmul float %x, 3.0
  store float %product, ptr %p, align 4
  %p.1 = getelementptr i8, ptr %p, i64 4
  store float %copied, ptr %p.1, align 4
  %p.2 = getelementptr i8, ptr %p, i64 8
  store float %product, ptr %p.2, align 4
  %p.3 = getelementptr i8, ptr %p, i64 12
  store float %product, ptr %p.3, align 4
  ret void
}
