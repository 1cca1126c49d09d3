; LLVM rewrites a tag of the oldest form as it reads it.
; llvm: 22
; passes: jump-threading
; verdict: proved

define void @f(ptr %p, i8 %x) {
  store i8 %x, ptr %p, !tbaa !0
  ret void
}

!0 = !{!"special float", !1, i64 1}
!1 = !{!"float", !2}
!2 = !{!"an example type tree"}
