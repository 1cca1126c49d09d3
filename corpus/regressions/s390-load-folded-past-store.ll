; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=zEC12 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with 0 at %p, f(p, 0) must give 0; the compiled code gives 7
; fault: A load that is also read as a float is repeated as the memory operand of an addition, after a store to the same address.
; tracker: no report was found
; found-by: a further campaign on LLVM 23
; from-c: yes

define i32 @f(ptr %p, i32 %x) {
  %old = load i32, ptr %p, align 4
  %real = bitcast i32 %old to float
  %large = fcmp ogt float %real, 1.0
  %new = select i1 %large, i32 5, i32 7
  store i32 %new, ptr %p, align 4
  %r = add i32 %x, %old
  ret i32 %r
}
