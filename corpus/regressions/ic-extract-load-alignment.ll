; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(p) must return for any p; the compiled code needs p + 7 to be even
; fault: A load of a struct is narrowed to one field, which gets its type's alignment in place of the load's.
; tracker: no report was found
; found-by: a campaign

define i16 @f(ptr %p) {
  %all = load <{ i8, { i16, i8, i16, i16 }, i16 }>, ptr %p, align 1
  %field = extractvalue <{ i8, { i16, i8, i16, i16 }, i16 }> %all, 1, 3
  ret i16 %field
}
