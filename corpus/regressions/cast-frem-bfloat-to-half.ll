; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(2^33) must give 0.0; the compiled code gives a NaN
; fault: A remainder of bfloat values is narrowed to half, which has more precision but less range.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; from-c: yes

define half @f(bfloat %x) {
  %wide = fpext bfloat %x to float
  %left = frem float %wide, 2.0
  %r = fptrunc float %left to half
  ret half %r
}
