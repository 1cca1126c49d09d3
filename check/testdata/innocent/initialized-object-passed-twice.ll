; The callee may read through its second argument what it writes first through the other.
; llvm: 22
; passes: instcombine
; verdict: proved

@g = global [16 x i32] zeroinitializer, align 16

define void @f() {
  store i32 7, ptr getelementptr inbounds (i8, ptr @g, i64 16)
  call void @ext(ptr getelementptr inbounds (i8, ptr @g, i64 16), ptr @g)
  ret void
}

declare void @ext(ptr initializes((0, 4)), ptr)
