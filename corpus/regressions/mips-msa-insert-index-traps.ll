; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r5 -mattr=+msa,+fp64 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(v, 2^29) must give v; the compiled code traps
; fault: The byte offset of a lane is negated by sub, which traps on overflow, although an index out of range only gives poison.
; tracker: no report was found
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <4 x i32> @f(<4 x i32> %v, i32 %i) {
  %changed = insertelement <4 x i32> %v, i32 1, i32 %i
  %inside = icmp ult i32 %i, 4
  %r = select i1 %inside, <4 x i32> %changed, <4 x i32> %v
  ret <4 x i32> %r
}
