; stage: opt
; args: -passes=instcombine
; wrong-in: 22 23
; right-in: 15 16 19
; witness: f(sNaN) must give true; the compiled code may give false
; fault: maxnum with a number is taken never to be a NaN, although it may be one for a signaling operand.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; unclear: It needs a signaling NaN. The text on maxnum gives a NaN for one, but any operation may treat it as quiet.

define i1 @f(half %x) {
  %floor = call half @llvm.maxnum.f16(half %x, half 0.0)
  %nan.or.zero = call i1 @llvm.is.fpclass.f16(half %floor, i32 103)
  ret i1 %nan.or.zero
}
declare half @llvm.maxnum.f16(half, half)
declare i1 @llvm.is.fpclass.f16(half, i32)
