; A store says that its memory is constant.
; llvm: 22
; passes: function-attrs
; verdict: suspect
; reason: constant !tbaa

define void @f(ptr %p, i8 %x) {
  store i8 %x, ptr %p, align 4, !tbaa !0
  ret void
}

!0 = !{!1, !1, i64 0, i64 1}
!1 = !{!"special float", !2}
!2 = !{!"float", !3}
!3 = !{!"an example type tree"}
