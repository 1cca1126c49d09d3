; stage: llc
; args: -mtriple=lanai -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f() must pass addresses in its frame; the compiled code passes ones below the stack pointer
; fault: The size of a frame is cut to the 16 bits of the prologue's immediate.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23
; from-c: yes

define void @f() {
  %large = alloca [100000 x i8], align 1
  %small = alloca i8, align 4
  call void @observe(ptr %large)
  call void @observe(ptr %small)
  ret void
}
declare void @observe(ptr)
