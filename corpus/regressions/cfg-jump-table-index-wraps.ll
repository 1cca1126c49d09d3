; stage: opt
; args: -passes=jump-table-to-switch
; wrong-in: 19 22 23
; right-in:
; witness: f(-2^63) must give 1; the compiled code reaches unreachable
; fault: A call through a table becomes a switch on the index, although without inbounds a larger index may wrap round to an entry.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

@table = private constant [2 x ptr] [ptr @one, ptr @two]

define i8 @f(i64 %i) {
  %slot = getelementptr ptr, ptr @table, i64 %i
  %callee = load ptr, ptr %slot, align 8
  %r = call i8 %callee()
  ret i8 %r
}
define internal i8 @one() {
  ret i8 1
}
define internal i8 @two() {
  ret i8 2
}
