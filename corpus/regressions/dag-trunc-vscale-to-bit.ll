; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2 -mattr=+v
; wrong-in: 19 22 23
; right-in: 14 15 16
; witness: with i8 %v8 = 1, the result: the source has 0, and the target has 1
; fault: The lowest bit of vscale is taken to be one.
; tracker: no report was found
; found-by: a campaign on one target

define i8 @f(i8 %v8) {
  %v7 = call i8 @llvm.vscale.i8()
  %v9 = trunc i8 %v7 to i1
  %v10 = sext i1 %v9 to i8
  %v11 = and i8 %v10, %v8
  ret i8 %v11
}

declare i8 @llvm.vscale.i8()
