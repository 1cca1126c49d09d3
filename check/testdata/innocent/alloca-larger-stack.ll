; An alloca is larger than the stack.
; llvm: 22
; target: x86-64
; verdict: tested

declare void @take(ptr)
define void @f(i32 %n) {
  %p = alloca float, i32 %n
  call void @take(ptr %p)
  ret void
}
