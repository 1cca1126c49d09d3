; Each choice of the freeze leads to another first call.
; llvm: 22
; passes: correlated-propagation
; verdict: proved

define void @f(i1 %x) {
  %call = call nonnull ptr @callee(i1 %x)
  call void @ext(ptr %call)
  ret void
}

define internal ptr @callee(i1 %x) {
entry:
  %freeze = freeze i1 %x
  br i1 %freeze, label %bb, label %bb2

bb:
  %call = call ptr @ext2()
  ret ptr %call

bb2:
  ret ptr @ext3
}

declare void @ext(ptr)
declare ptr @ext2()
declare ptr @ext3()
