; report: https://github.com/llvm/llvm-project/pull/184590
; stage: llc
; args: -mtriple=mipsisa32r6el-linux-gnu -mcpu=mips32r6 -O2
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: f(a signaling NaN) must give 10.0; the compiled code gives a NaN
; fault: A comparison and a select become min.d, which gives a NaN for a signaling one.
; found-by: a campaign
; from-c: yes

define double @f(double %x) {
  %large = fcmp uge double %x, 10.0
  %out = select i1 %large, double 10.0, double %x
  ret double %out
}
