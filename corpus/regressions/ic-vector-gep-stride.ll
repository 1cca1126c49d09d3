; report: https://github.com/llvm/llvm-project/pull/184364
; stage: opt
; args: -passes=vector-combine,instcombine
; wrong-in: 22
; right-in:
; witness: f(p, 1, 1) must store at offset 3; the compiled code stores at offset 4
; fault: vector-combine stores one lane through an index into the vector, which instcombine makes an index into padded i24 elements.
; found-by: mutants of LLVM's tests

define void @f(ptr %p, i24 %x, i24 %i) {
  %old = load <2 x i24>, ptr %p, align 4
  %lane = and i24 %i, 1
  %new = insertelement <2 x i24> %old, i24 %x, i24 %lane
  store <2 x i24> %new, ptr %p, align 4
  ret void
}
