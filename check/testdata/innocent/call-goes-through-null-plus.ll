; A call goes through null plus an offset.
; llvm: 22
; passes: simplifycfg
; verdict: suspect
; reason: a pointer into no object

define void @f(i8 %offset) {
entry:
  br label %next
next:
  %base = phi ptr [ null, %entry ]
  %code = getelementptr i8, ptr %base, i8 %offset
  call void %code()
  ret void
}
