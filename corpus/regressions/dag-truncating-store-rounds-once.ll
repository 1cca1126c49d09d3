; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(2.0029295682907104, p) must store 0x4002; the compiled code stores 0x4001
; fault: Two truncations are both folded into a store, which then rounds once.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define void @f(double %x, ptr %p) {
  %single = fptrunc double %x to float
  %half = fptrunc float %single to half
  store half %half, ptr %p, align 2
  ret void
}
