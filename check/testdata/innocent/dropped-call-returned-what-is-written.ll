; A later call may write to the object that a dropped call returned.
; llvm: 22
; passes: early-cse
; verdict: proved

declare ptr @find() nounwind willreturn memory(read)
declare i8 @write()
define void @f() {
  %unused = call ptr @find()
  %also = call i8 @write()
  ret void
}
