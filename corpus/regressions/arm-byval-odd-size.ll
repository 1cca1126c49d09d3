; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with ptr %v0 = object0, i16 %v1 = 0, i8 %v2 = 0, i8 %v3 = 0, i16 %v6 = 0, the result: the source has 0, and the target has 34
; fault: A byval argument of six bytes is given one register too few.
; tracker: no report was found
; found-by: a campaign on one target

define i16 @f(ptr byval([3 x i16]) %v0, i16 %v1, i8 %v2, i8 %v3, i16 %v6) {
  ret i16 %v6
}
