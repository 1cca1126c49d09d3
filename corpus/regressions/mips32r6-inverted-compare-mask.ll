; report: none; found by irrefute
; stage: llc
; args: -mtriple=mipsisa32r6el-linux-gnu -mcpu=mips32r6 -O2
; wrong-in: 22
; right-in: 13 14 15 16 19
; witness: f(0.0, 0.0) must give -1; the compiled code gives 1
; fault: A float comparison is inverted by flipping one bit, and then used as if all its bits were equal.

define i32 @f(float %a, float %b) {
  %first = fcmp ord float %a, 0.0
  %second = fcmp ord float %b, 0.0
  %either = or i1 %first, %second
  %mask = sext i1 %either to i32
  ret i32 %mask
}
