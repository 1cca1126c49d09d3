; report: https://github.com/llvm/llvm-project/pull/218646
; stage: opt
; args: -passes=early-cse
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f() must give <false, false>; the compiled code gives <false, true>
; fault: get.active.lane.mask is folded with a sum of base and lane that wraps at 64 bits.
; found-by: a further campaign on LLVM 23

define <2 x i1> @f() {
  %r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i64(i64 -1, i64 1)
  ret <2 x i1> %r
}
declare <2 x i1> @llvm.get.active.lane.mask.v2i1.i64(i64, i64)
