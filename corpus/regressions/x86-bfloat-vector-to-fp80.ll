; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 19 22 23
; right-in:
; witness: f(<0.0, 9e-41>) must give 0.0 in lane 0; the compiled code gives 1e-4936
; fault: Lanes of bfloat are widened to float, and those bits are taken for x86_fp80.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <2 x x86_fp80> @f(<2 x bfloat> %x) {
  %r = fpext <2 x bfloat> %x to <2 x x86_fp80>
  ret <2 x x86_fp80> %r
}
