; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must give the low byte of the address; the compiled code gives p
; fault: A pointer's trip through an integer is removed, although the integer is too narrow for it.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23

define ptr @f(ptr %p) {
  %low = ptrtoint ptr %p to i8
  %r = inttoptr i8 %low to ptr
  ret ptr %r
}
