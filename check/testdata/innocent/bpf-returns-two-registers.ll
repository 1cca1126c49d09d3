; The second half of the result comes back in R2.
; llvm: 23
; target: bpf
; verdict: tested

define { i64, i64 } @f(i64 %x, i64 %y) {
  %sum = add i64 %x, %y
  %a = insertvalue { i64, i64 } poison, i64 %x, 0
  %b = insertvalue { i64, i64 } %a, i64 %sum, 1
  ret { i64, i64 } %b
}
