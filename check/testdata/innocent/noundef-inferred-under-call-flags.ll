; The result is not poison where the callee returns it, only where the call has ninf.
; llvm: 22
; passes: function-attrs
; verdict: suspect
; reason: attributes or flags

define void @f() {
  %call = call ninf fastcc float @callee(float -inf)
  ret void
}

define internal fastcc float @callee(float noundef %x) {
  ret float %x
}
