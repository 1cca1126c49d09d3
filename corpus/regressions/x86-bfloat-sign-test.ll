; report: https://github.com/llvm/llvm-project/pull/189129
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 15 16 19 22 23
; right-in:
; witness: f(0, 1) must give true; the compiled code gives false
; fault: A test of the sign bit of a bfloat difference is folded to false.
; found-by: a campaign

define { bfloat, i1 } @f(i32 %a, i32 %b) {
  %x = sitofp i32 %a to bfloat
  %y = sitofp i32 %b to bfloat
  %difference = fsub bfloat %x, %y
  %bits = bitcast bfloat %difference to i16
  %negative = icmp slt i16 %bits, 0
  %half = insertvalue { bfloat, i1 } poison, bfloat %difference, 0
  %both = insertvalue { bfloat, i1 } %half, i1 %negative, 1
  ret { bfloat, i1 } %both
}
