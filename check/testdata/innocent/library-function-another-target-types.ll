; A library function has another target's types.
; llvm: 22
; target: mipsel
; verdict: unsupported
; reason: strlen with other types

@empty = constant [1 x i8] zeroinitializer
declare i64 @strlen(ptr)
define i64 @f() {
  %n = call i64 @strlen(ptr @empty)
  ret i64 %n
}
