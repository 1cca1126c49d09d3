; stage: llc
; args: -mtriple=x86_64-linux-gnu -O0
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f() must not return if @spin does not; the compiled code makes no call
; fault: The fast selector drops an unused call that writes nothing, although it is not willreturn.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define void @f() {
  call void @spin() nounwind readnone
  ret void
}
declare void @spin()
