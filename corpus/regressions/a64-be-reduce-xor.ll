; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: with <2 x i8> %v2 = <1, -1>, the result: the source has -2, and the target has 0
; fault: The xor of two narrow lanes is read from the wrong end of a word.
; tracker: no report was found
; found-by: a campaign on one target
; from-c: yes

define i8 @f(<2 x i8> %v2) {
  %v3 = udiv <2 x i8> splat (i8 -1), %v2
  %v5 = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v3)
  ret i8 %v5
}

declare i8 @llvm.vector.reduce.xor.v2i8(<2 x i8>)
