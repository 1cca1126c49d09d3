; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 19 22 23
; right-in:
; witness: the caller of f stores its result through whatever @observe left in x0
; fault: A caller takes x0 to survive a call whose returned argument is in a vector register.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <2 x i8> @f(<2 x i8> returned %x) {
  call void @observe()
  ret <2 x i8> %x
}
declare void @observe()
