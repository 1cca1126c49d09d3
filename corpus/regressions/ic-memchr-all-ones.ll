; stage: opt
; args: -passes=instcombine
; wrong-in: 23
; right-in: 13 14
; witness: f(255) must give @g+8; the compiled code gives null
; fault: A search in the part of a constant that has all bits set is folded to null. Releases 15 to 22 keep the search, and are only tested.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

target datalayout = "e-i64:64-n8:16:32:64"

@g = constant [2 x i64] [i64 0, i64 -1]

define ptr @f(i32 noundef %x) {
  %last = getelementptr [2 x i64], ptr @g, i64 0, i64 1
  %r = call ptr @memchr(ptr %last, i32 %x, i64 8)
  ret ptr %r
}
declare ptr @memchr(ptr, i32, i64)
