; stage: llc
; args: -mtriple=mipsel-linux-gnu -O0 -relocation-model=pic
; wrong-in: 13 14 15 16 19 22
; right-in:
; witness: f(p) must leave p in $v0, as the o32 ABI says; the compiled code does not set it
; fault: The fast selector does not return the sret pointer.

define void @f(ptr sret(i32) %out) {
  ret void
}
