; report: https://github.com/llvm/llvm-project/issues/99268
; stage: opt
; args: -passes=gvn
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) on the bytes 0 and poison must give 0; the compiled code gives poison
; fault: A load is replaced by part of a wider one, which another byte makes poison.
; found-by: mutants of LLVM's tests

define i8 @f(ptr %p) {
  %both = load i16, ptr %p, align 1
  %first = load i8, ptr %p, align 1
  call void @use(i16 %both)
  ret i8 %first
}
declare void @use(i16)
