; The copy of a byval argument is an access of the call's, so the source breaks its own scopes if @write changes that byte.
; llvm: 22
; passes: inline
; verdict: bounded
; reason: alias.scope

declare void @write()
define internal void @take(ptr byval(i8) align 1 %p) {
  ret void
}
define void @f(ptr %p) {
  call void @write(), !alias.scope !0
  call void @take(ptr byval(i8) align 1 %p), !noalias !0
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
