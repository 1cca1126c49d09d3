; stage: llc
; args: -mtriple=s390x-linux-gnu -O2 -mcpu=z15
; wrong-in: 22 23
; right-in:
; witness: with i8 %v0 = 0, i8 %v1 = 0, half %v2 = 0.0, i8 %v3 = 0, i8 %v8 = 0, i16 %v10 = 0, i1 %v11 = true, i16 %v20 = 1, the result: the source has 1, and the target has 0
; fault: Moving a half to a general register overwrites a value in its upper word.
; tracker: no report was found
; found-by: a campaign on one target

define i16 @f(i8 %v0, i8 %v1, half %v2, i8 %v3, i8 %v8, i16 %v10, i1 %v11, i16 %v20) {
  %v15 = call i8 @ext6()
  %v18 = bitcast half %v2 to i16
  %v21 = select i1 %v11, i16 %v20, i16 %v18
  call void @use7()
  call void @use10(i16 %v18)
  ret i16 %v21
}

declare i8 @ext6()
declare void @use7()
declare void @use10(i16 %v0)
