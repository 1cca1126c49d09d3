; stage: opt
; args: -passes=gvn
; wrong-in: 19 22 23
; right-in:
; witness: f(p, <p, null>) must give 1; the compiled code gives 0
; fault: A histogram is taken not to write through its vector of pointers, so a store is forwarded past it.
; tracker: no report was found
; found-by: a loop in C that a model wrote, and no campaign

define i8 @f(ptr %p, <2 x ptr> %buckets) {
  store i8 0, ptr %p
  call void @llvm.experimental.vector.histogram.add.v2p0.i8(<2 x ptr> %buckets, i8 1, <2 x i1> <i1 true, i1 false>)
  %r = load i8, ptr %p
  ret i8 %r
}
declare void @llvm.experimental.vector.histogram.add.v2p0.i8(<2 x ptr>, i8, <2 x i1>)
