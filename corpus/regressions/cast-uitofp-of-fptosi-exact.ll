; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(-1.0) must give 4294967296.0; the compiled code gives 4294967295.0
; fault: An unsigned conversion of the result of fptosi is taken to be exact, although a negative one needs all 32 bits.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a campaign on LLVM 23
; from-c: yes

define double @f(half %x) {
  %whole = fptosi half %x to i32
  %rounded = uitofp i32 %whole to float
  %r = fpext float %rounded to double
  ret double %r
}
