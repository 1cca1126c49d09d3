; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+c,-d -target-abi=lp64f -O2
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(0.0, 0.0) must give 0.0; the compiled code gives what __truncdfhf2 left in a0
; fault: An fma of half is done in software double, and the result of __truncdfhf2 is read from a0 although lp64f returns it in fa0.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23
; from-c: yes

define half @f(half %x, half %y) {
  %r = call half @llvm.fma.f16(half %x, half %y, half 0.0)
  ret half %r
}
declare half @llvm.fma.f16(half, half, half)
