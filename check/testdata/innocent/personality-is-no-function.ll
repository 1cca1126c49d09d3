; With no personality routine, nothing enters the landing pad.
; llvm: 22
; target: x86-64
; verdict: unsupported
; reason: personality

define void @f() align 2 personality ptr undef {
entry:
  %invoke = invoke i8 @ext() to label %bb unwind label %bb2

bb:
  ret void

bb2:
  %landingpad = landingpad { ptr, i8 } cleanup
  ret void
}

declare i8 @ext()
