; The callee promises to do nothing, and so does the unknown function that it calls.
; llvm: 22
; passes: instcombine
; verdict: suspect
; reason: promises to write nothing

define void @f(i8 %x) {
  %r = call i8 @callee(i8 %x)
  ret void
}

define internal i8 @callee(i8 %x) nounwind willreturn memory(none) {
  call void @ext()
  ret i8 %x
}

declare void @ext()
