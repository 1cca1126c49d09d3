; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(2^33) must give false; the compiled code gives true
; fault: A test of the sign of a quotient becomes one of its divisor, although the quotient may underflow to zero.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23
; from-c: yes

define i1 @f(float %x) {
  %tiny = fdiv ninf float 0x3810000000000000, %x
  %r = fcmp ninf ogt float %tiny, 0.0
  ret i1 %r
}
