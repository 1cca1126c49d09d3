; stage: opt
; args: -passes=function(correlated-propagation),cgscc(function-attrs),ipsccp
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f() must give poison; the compiled code is undefined
; fault: noundef is inferred for the result of a call, although the call's own range makes that poison.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define i8 @f() {
  %r = call range(i8 0, 3) i8 @seventeen()
  ret i8 %r
}
define internal i8 @seventeen() {
  ret i8 17
}
