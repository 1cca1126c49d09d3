; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: f(0) must give -64; the compiled code gives poison
; fault: A select is folded into cttz, whose truncation keeps an nsw that held only for a nonzero operand.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define i7 @f(i64 %x) {
  %zeros = call i64 @llvm.cttz.i64(i64 %x, i1 true)
  %narrow = trunc i64 %zeros to i7
  %any = icmp ne i64 %x, 0
  %r = select i1 %any, i7 %narrow, i7 -64
  ret i7 %r
}
declare i64 @llvm.cttz.i64(i64, i1)
