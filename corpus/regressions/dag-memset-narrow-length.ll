; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p, 0) must store nothing; the compiled code takes junk above the length for part of it
; fault: A length narrower than a pointer is passed to memset without being zero-extended.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; unclear: The Language Reference defines the result, but says that not all targets support all types.

define void @f(ptr %p, i8 %length) {
  call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 %length, i1 false)
  ret void
}
declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
