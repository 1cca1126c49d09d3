; report: https://github.com/llvm/llvm-project/issues/189526
; stage: opt
; args: -passes=simplifycfg
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(2, poison) must give undef; the compiled code gives poison
; fault: When an empty block is merged away, a phi's undef is replaced by a value that may be poison.
; found-by: mutants of LLVM's tests

define i8 @f(i8 %key, i8 %x) {
entry:
  switch i8 %key, label %done [
    i8 0, label %a
    i8 1, label %b
  ]
a:
  br label %done
b:
  br label %done
done:
  %r = phi i8 [ undef, %entry ], [ %x, %a ], [ 0, %b ]
  ret i8 %r
}
