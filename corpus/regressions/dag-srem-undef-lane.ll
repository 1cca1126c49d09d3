; report: https://github.com/llvm/llvm-project/issues/55271
; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=z196 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(0) must give -1, 0 or 1 in lane 1; the compiled code gives what the register held
; fault: A remainder by a constant becomes a subtraction that uses its operand twice, without freezing it.
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define <2 x i8> @f(i8 %x) {
  %v = insertelement <2 x i8> undef, i8 %x, i32 0
  %r = srem <2 x i8> %v, <i8 2, i8 2>
  ret <2 x i8> %r
}
