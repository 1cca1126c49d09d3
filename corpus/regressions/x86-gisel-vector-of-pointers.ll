; report: https://github.com/llvm/llvm-project/pull/175270
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2 -global-isel -global-isel-abort=0
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(p, x) must give x; called from a function that falls back, the compiled code gives the bits of p
; fault: GlobalISel expects a vector of pointers in a general register, although a function that falls back passes it in an SSE register.
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23

define <2 x float> @f(<2 x ptr> %p, <2 x float> %x) {
  ret <2 x float> %x
}
