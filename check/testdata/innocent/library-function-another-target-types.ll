; A library function has another target's types.
; llvm: 22
; target: mipsel

@empty = constant [1 x i8] zeroinitializer
declare i64 @strlen(ptr)
define i64 @f() {
  %n = call i64 @strlen(ptr @empty)
  ret i64 %n
}
