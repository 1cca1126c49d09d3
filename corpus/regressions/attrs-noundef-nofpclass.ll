; report: https://github.com/llvm/llvm-project/pull/191822
; stage: opt
; args: -passes=function-attrs
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: f() must give poison; the compiled code is undefined
; fault: noundef is inferred for a constant result that nofpclass makes poison.
; found-by: mutants of LLVM's tests

define nofpclass(nzero) float @f() {
  ret float -0.0
}
