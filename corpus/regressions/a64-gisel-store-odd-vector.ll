; stage: llc
; args: -mtriple=aarch64-linux-gnu -O0
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: with <2 x i5> %v4 = <0, 0>, byte 0 of @out1 at the end: the source has 00, and the target has 80
; fault: The lanes of a vector of i5 are stored a byte apart, with the junk above them.
; tracker: no report was found
; found-by: a campaign on one target
; unclear: The Language Reference leaves the layout of a vector unspecified if its size is not a whole number of bytes.

@out1 = global <2 x i5> zeroinitializer, align 8

define void @f(<2 x i5> %v4) {
  store <2 x i5> %v4, ptr @out1, align 8
  ret void
}
