; report: https://github.com/llvm/llvm-project/pull/208367
; stage: opt
; args: -passes=tailcallelim,instcombine
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: f(1) must give <0, 0>; the compiled code gives <-128, -128>
; fault: The accumulator of a signed maximum of vectors starts from a constant whose lanes have no bits.
; found-by: a further campaign on LLVM 22
; from-c: yes

define <2 x i8> @f(i2 %n) {
entry:
  %done = icmp eq i2 %n, 0
  br i1 %done, label %base, label %step
base:
  ret <2 x i8> <i8 -128, i8 -128>
step:
  %less = add i2 %n, -1
  %rest = call <2 x i8> @f(i2 %less)
  %max = call <2 x i8> @llvm.smax.v2i8(<2 x i8> %rest, <2 x i8> zeroinitializer)
  ret <2 x i8> %max
}
declare <2 x i8> @llvm.smax.v2i8(<2 x i8>, <2 x i8>)
