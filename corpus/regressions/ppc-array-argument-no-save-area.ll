; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: the caller of f stores %last at offset 96 of a frame of 32 bytes
; fault: An array of narrow integers pushes a later argument onto the stack, where the caller has set no room aside.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define i8 @f(ptr %p, ptr %q, ptr %r, [1 x { i8, i8, i8, i8 }] %bytes, i8 %y, i8 %last) {
  ret i8 %last
}
