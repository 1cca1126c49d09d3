; A target has no vscale.
; llvm: 22
; target: x86-64
; verdict: unsupported
; reason: scalable vectors

define i32 @f() {
  %r = call i32 @llvm.vscale.i32()
  ret i32 %r
}
