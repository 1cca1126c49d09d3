; report: https://github.com/llvm/llvm-project/issues/176685
; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: copying the bytes 0 and poison must leave 0 and poison; the compiled code leaves both poison
; fault: A short memcpy becomes an integer load and store, so one poison byte poisons its neighbours.
; found-by: mutants of LLVM's tests
; unclear: The Language Reference says that memcpy copies bytes, and not what it does with one that is poison.

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)

define void @f(i8* %to, i8* %from) {
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %from, i64 2, i1 false)
  ret void
}
