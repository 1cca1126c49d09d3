; report: https://github.com/llvm/llvm-project/pull/199728
; stage: opt
; args: -passes=dse
; wrong-in: 13 14 15 16 19 22
; right-in: 23
; witness: f(p) must make a volatile store; the compiled code makes none
; fault: A volatile store is merged into an earlier, wider store that it overlaps.
; found-by: a campaign

define void @f(ptr %p) {
  store i64 0, ptr %p, align 8
  store volatile i8 0, ptr %p, align 1
  ret void
}
