; report: https://github.com/llvm/llvm-project/pull/197082
; stage: llc
; args: -mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=ilp32d -O2
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: with ptr %v2 = object0, the result: the source has 0, and the target has 34
; fault: Alias analysis takes a masked pointer for the pointer itself, so a load moves above a store to the same byte.
; found-by: a campaign on one target
; same-as: gvn-ptrmask-must-alias

declare ptr @llvm.ptrmask.p0.i32(ptr, i32)

define i8 @f(ptr %v2) {
  %v7 = getelementptr i8, ptr %v2, i32 4
  store i8 0, ptr %v7, align 1
  %v9 = getelementptr i8, ptr %v2, i64 5
  %v11 = call ptr @llvm.ptrmask.p0.i32(ptr %v9, i32 -2)
  %v12 = load i8, ptr %v11, align 1
  ret i8 %v12
}
