; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(-126) must give 0; the compiled code gives poison
; fault: Bits of a shift amount that are not demanded are changed, but the argument keeps its range.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define i8 @f(i8 %x) {
  %amount = xor i8 %x, -2
  %r = call i8 @llvm.fshl.i8(i8 0, i8 1, i8 range(i8 -8, 127) %amount)
  ret i8 %r
}
declare i8 @llvm.fshl.i8(i8, i8, i8)
