; The backend expands a library call that is undefined for a null pointer.
; llvm: 22
; target: s390x
; verdict: suspect

define i64 @f(i64 %x, ptr %p) {
  %call = tail call i64 @strnlen(ptr %p, i64 %x)
  ret i64 %call
}

declare i64 @strnlen(ptr captures(none), i64) nounwind willreturn memory(argmem: read)
