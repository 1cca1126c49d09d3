; stage: llc
; args: -mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(-2^32) must give true; the compiled code gives false
; fault: A signext argument is taken to be extended from 32 bits, although it is wider.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define i1 @f(i33 signext %x) {
  %low = trunc i33 %x to i32
  %r = icmp eq i32 %low, 0
  ret i1 %r
}
