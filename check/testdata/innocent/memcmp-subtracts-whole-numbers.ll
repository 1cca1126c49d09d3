; Only the sign of the result is specified.
; llvm: 23
; passes: default<O2>
; verdict: tested

target triple = "x86_64-linux-gnu"

declare i32 @memcmp(ptr, ptr, i64)
define i32 @f(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  ret i32 %order
}
