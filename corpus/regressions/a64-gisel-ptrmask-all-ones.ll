; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with ptr %v16 = object0, object0 = 64 bytes, align 64: 64 times 00, the result: the source has object0, and the target has null
; fault: A mask of all ones makes a pointer null.
; tracker: no report was found
; found-by: a campaign on one target

define ptr @f(ptr %v16) {
  %v18 = call ptr @llvm.ptrmask.p0.i64(ptr %v16, i64 -1)
  ret ptr %v18
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
