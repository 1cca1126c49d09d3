; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: lane 0 of f(<0x400000bffffffe00 * 2^64, 0, 0, 0>) must have the bits 0x7e800001; the compiled code gives 0x7e800002
; fault: A conversion of a vector of wide integers to float is split into two by way of double, so it is rounded twice.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23
; from-c: yes

define <4 x float> @f(<4 x i128> %x) {
  %r = uitofp <4 x i128> %x to <4 x float>
  ret <4 x float> %r
}
