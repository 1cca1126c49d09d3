; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: lane 2 of f() must be the signaling NaN; the compiled code gives a quiet one
; fault: A third double is returned on the x87 stack, which quiets a signaling NaN.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; unclear: The Language Reference concedes this of results on 32-bit x86, and no ABI has a third double on x86-64.

define <3 x double> @f() {
  ret <3 x double> <double 0.0, double 0.0, double 0x7FF0000000000001>
}
