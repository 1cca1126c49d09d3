; The stack protector reads a secret that the machine must provide.
; llvm: 23
; target: bpf -O0
; verdict: tested


define void @f() ssp {
  %alloca = alloca [32 x i8], align 16
  %call = call ptr @ext(ptr %alloca)
  ret void
}

declare ptr @ext(ptr)
