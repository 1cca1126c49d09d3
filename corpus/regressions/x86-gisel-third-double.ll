; report: https://github.com/llvm/llvm-project/pull/196009
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2 -global-isel -global-isel-abort=0
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: lane 2 of f() must be 3.0; the compiled code gives another value
; fault: A third double is returned on the x87 stack, but GlobalISel leaves it in an SSE register.
; found-by: mutants of LLVM's tests

define <3 x double> @f() {
  ret <3 x double> <double 1.0, double 2.0, double 3.0>
}
