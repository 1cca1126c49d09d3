; LLVM takes this for the sine, and moves the negation behind it. The source's argument is poison, and matches any.
; llvm: 22
; passes: instcombine
; verdict: suspect
; reason: sinl

define float @f(float %x) {
  %neg = fneg nnan float %x
  %r = call float @sinl(float %neg)
  ret float %r
}

declare float @sinl(float)
