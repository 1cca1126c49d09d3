; report: https://github.com/llvm/llvm-project/pull/180178
; stage: llc
; args: -mtriple=mipsisa32r6el-linux-gnu -mcpu=mips32r6 -O2
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: f(sNaN) must give 0; the compiled code gives 255
; fault: A saturating conversion is clamped by maxnum and minnum, and the first may pass a signaling NaN on as a quiet one.
; found-by: a campaign

define i8 @f(float %x) {
  %r = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  ret i8 %r
}
declare i8 @llvm.fptoui.sat.i8.f32(float)
