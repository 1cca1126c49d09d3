; A callee promises to keep the registers.
; llvm: 22
; target: bpf
; verdict: unsupported
; reason: bpf_fastcall

declare dso_local void @quick()
declare dso_local void @take(i8)
define void @f(i8 %x) noinline optnone {
  call void @quick() "bpf_fastcall"
  call void @take(i8 %x)
  ret void
}
