; stage: llc
; args: -mtriple=mipsisa32r6el-linux-gnu -mcpu=mips32r6 -O2
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: i1 %v4 = false; i8 %v8 = 0; i8 %v30 = 1: the result: the source has 0, and the target has 1
; fault: Bgec gets one register twice, which encodes another branch.
; tracker: no report was found
; found-by: a campaign

define i8 @f(i1 %v4, i8 %v8, i8 %v30) {
bb0:
  %v5 = select i1 %v4, i8 -2, i8 -2
  br label %bb1

bb1:
  %v7 = icmp slt i8 %v5, -2
  br i1 %v7, label %bb3, label %bb2

bb2:
  ret i8 %v8

bb3:
  ret i8 %v30
}
