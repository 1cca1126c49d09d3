; On one path the callee counts on an extension, which a call through a pointer cannot know of.
; llvm: 22
; target: riscv64
; verdict: tested

@pointer = global ptr @callee

define internal i32 @callee(i8 signext %x) {
  %wide = sext i8 %x to i32
  ret i32 %wide
}

define i32 @f(i1 %which, i8 %x) {
  br i1 %which, label %odd, label %plain
odd:
  %code = load ptr, ptr @pointer
  %r = call i32 %code(i8 %x)
  ret i32 %r
plain:
  ret i32 0
}
