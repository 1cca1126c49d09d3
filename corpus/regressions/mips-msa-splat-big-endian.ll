; stage: llc
; args: -mtriple=mips-linux-gnu -mcpu=mips32r5 -mattr=+msa,+fp64 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must store 1 in each lane; the compiled code stores 2^32
; fault: A splat of 64-bit lanes is made by ldi.d and stored as words, whose order is wrong on a big-endian target.
; tracker: no report was found
; found-by: mutants of LLVM's tests

define void @f(ptr %p) {
  store <2 x i64> <i64 1, i64 1>, ptr %p
  ret void
}
