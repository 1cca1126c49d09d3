; report: https://github.com/llvm/llvm-project/pull/199274
; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22
; right-in: 23
; witness: f(1.0) must give inf; the compiled code gives 0.0
; fault: Two ldexp calls are merged by adding their exponents, and the sum wraps.
; found-by: mutants of LLVM's tests
; from-c: yes

define half @f(half %x) {
  %once = call half @llvm.ldexp.f16.i8(half %x, i8 42)
  %twice = call half @llvm.ldexp.f16.i8(half %once, i8 86)
  ret half %twice
}
declare half @llvm.ldexp.f16.i8(half, i8)
