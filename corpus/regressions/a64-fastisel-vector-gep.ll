; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -fast-isel
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<p, q>, <0, 1>) must give q + 1 in lane 1; the compiled code gives q
; fault: The fast selector computes a vector of addresses as if it were one address.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define <2 x ptr> @f(<2 x ptr> %p, <2 x i32> %i) {
  %r = getelementptr i8, <2 x ptr> %p, <2 x i32> %i
  ret <2 x ptr> %r
}
