; stage: llc
; args: -mtriple=mipsisa32r6el-linux-gnu -mcpu=mips32r6 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(0.0, 0.0) must give false; the compiled code gives true
; fault: A greater-than comparison that need not care about NaNs is selected as cmp.le with swapped operands, which also holds on equality.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define i1 @f(float %p, float %q) {
  %greater = fcmp nnan ugt float %p, %q
  ret i1 %greater
}
