; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2 -mcpu=pwr10
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(<0, 0, 0, 256>) must give <0, 0>; the compiled code gives <0, 256>
; fault: Lanes that are extended from their low byte are extended from the whole word.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define <2 x i64> @f(<4 x i32> %x) {
  %a = extractelement <4 x i32> %x, i32 0
  %b = extractelement <4 x i32> %x, i32 3
  %low.a = trunc i32 %a to i8
  %low.b = trunc i32 %b to i8
  %wide.a = sext i8 %low.a to i64
  %wide.b = sext i8 %low.b to i64
  %one = insertelement <2 x i64> undef, i64 %wide.a, i32 0
  %r = insertelement <2 x i64> %one, i64 %wide.b, i32 1
  ret <2 x i64> %r
}
