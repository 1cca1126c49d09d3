; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(<0, 1>) must give <false, true>; the compiled code gives <false, false>
; fault: A test that 128-bit lanes are positive subtracts the upper word from 1 and not from 0.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define <2 x i1> @f(<2 x i128> %x) {
  %r = icmp sge <2 x i128> %x, <i128 1, i128 1>
  ret <2 x i1> %r
}
