; stage: llc
; args: -mtriple=aarch64-linux-gnu -O2 -global-isel
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: with ptr %v14 = object0, byte 0 of @out1 at the end: the source has 15, and the target has 00
; fault: A truncated load is lost on its way through a frozen array.
; tracker: no report was found
; found-by: a campaign on one target

@out1 = global i8 0, align 1

define void @f(ptr %v14) {
  %v15 = load i16, ptr %v14, align 2
  %v16 = trunc i16 %v15 to i8
  %v17 = insertvalue [3 x i8] zeroinitializer, i8 %v16, 0
  %v20 = freeze [3 x i8] %v17
  %v21 = extractvalue [3 x i8] %v20, 0
  store i8 %v21, ptr @out1, align 1
  ret void
}
