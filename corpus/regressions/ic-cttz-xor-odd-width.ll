; stage: opt
; args: -passes=instcombine
; wrong-in: 16 19 22 23
; right-in: 13 14 15
; witness: f(2) must give 3; the compiled code gives 1
; fault: An xor with width minus one turns ctlz of a power of two into cttz, which holds only when the width is a power of two.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; from-c: yes

define i3 @f(i3 %x) {
  %minus = sub i3 0, %x
  %lowest = and i3 %minus, %x
  %zeros = call i3 @llvm.ctlz.i3(i3 %lowest, i1 true)
  %r = xor i3 %zeros, 2
  ret i3 %r
}
declare i3 @llvm.ctlz.i3(i3, i1)
