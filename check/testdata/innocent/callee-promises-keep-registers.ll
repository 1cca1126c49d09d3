; A callee promises to keep the registers.
; llvm: 22
; target: bpf

declare void @quick()
declare void @take(i8)
define void @f(i8 %x) {
  call void @quick() "bpf_fastcall"
  call void @take(i8 %x)
  ret void
}
