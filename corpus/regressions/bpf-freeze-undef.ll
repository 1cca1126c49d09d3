; report: https://github.com/llvm/llvm-project/issues/60429
; stage: llc
; args: -mtriple=bpfel -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f() must pass and return the same value; the compiled code passes one and returns another
; fault: A frozen undef is left in no register, so its two uses see different values.
; found-by: mutants of LLVM's tests

define i1 @f() {
  %any = freeze i1 undef
  call void @use(i1 %any)
  ret i1 %any
}
declare void @use(i1)
