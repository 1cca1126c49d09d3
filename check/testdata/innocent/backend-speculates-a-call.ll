; The call may be made on the other path too.
; llvm: 22
; target: aarch64
; verdict: tested

define i8 @f(i1 %x) {
entry:
  br i1 %x, label %call, label %skip
call:
  %r = call i8 @ext()
  ret i8 %r
skip:
  ret i8 0
}

declare i8 @ext() speculatable
