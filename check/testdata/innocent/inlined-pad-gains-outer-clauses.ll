; A landing pad must be prepared for exceptions that it did not ask for.
; llvm: 22
; passes: inline
; verdict: suspect
; reason: no clause matches

@g = external global i8
@g2 = external global i8

define void @f() personality ptr null {
entry:
  invoke void @callee() to label %bb unwind label %bb2

bb:
  ret void

bb2:
  %landingpad = landingpad i8 cleanup catch ptr @g
  resume i8 %landingpad
}

define internal void @callee() personality ptr null {
entry:
  invoke void @ext() to label %bb unwind label %bb2

bb:
  ret void

bb2:
  %landingpad = landingpad i8 catch ptr @g2
  call void @ext2()
  resume i8 %landingpad
}

declare void @ext()
declare void @ext2()
