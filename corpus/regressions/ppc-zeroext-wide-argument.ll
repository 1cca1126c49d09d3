; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 16 19 22 23
; right-in: 13 14 15
; witness: f(-1, 0, 0, true) must give 2^32 - 1; the compiled code gives 2^40 - 1
; fault: A zeroext argument is taken to have a clear upper word, although it is wider than 32 bits.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define i64 @f(i40 zeroext %x, i32 %y, i32 %n, i1 %c) {
  %low = trunc i40 %x to i32
  %shifted = shl i32 %y, %n
  %v = select i1 %c, i32 %low, i32 %shifted
  %r = zext i32 %v to i64
  ret i64 %r
}
