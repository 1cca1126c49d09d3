; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2 -float-abi=soft -mattr=+thumb-mode -mattr=+no-movt
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: r4 must survive the call of @observe, which the subject compiles too; it is overwritten
; fault: The stack guard's address is loaded into r12 by a 16-bit Thumb instruction, whose encoding names r4.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23
; from-c: yes

define void @f(<4 x half> %x) {
  call void @observe(<4 x half> %x)
  ret void
}
declare void @observe(<4 x half>) ssp
