declare void @work()
declare i32 @personality(...)

define internal void @wrapper() {
  call void @work()
  ret void
}

define i8 @f() personality ptr @personality {
entry:
  invoke void @wrapper() to label %fine unwind label %caught
fine:
  ret i8 0
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 1
}
