; report: https://github.com/llvm/llvm-project/pull/66404
; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with ptr %p = object0, object0 = 64 bytes, align 64: 64 times 00, the result: the source has 0, and the target has 7
; fault: No copy is made for a byval argument.
; found-by: a campaign on one target

define i32 @f(ptr noalias align 4 dereferenceable(4) %p) {
  call void @own(ptr byval(i32) align 4 %p)
  %v = load volatile i32, ptr %p, align 4
  ret i32 %v
}

define internal void @own(ptr byval(i32) align 4 %copy) noinline {
  store volatile i32 7, ptr %copy, align 4
  ret void
}
