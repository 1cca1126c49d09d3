target datalayout = "E-p:32:32:32:16"

; run repack(<1, 2, 0, 3>) => returned i12 643
define i12 @repack(<4 x i3> %x) {
  %r = bitcast <4 x i3> %x to i12
  ret i12 %r
}

; exhaust high_lane() => agrees
define i4 @src_high_lane(i8 %x) {
  %v = bitcast i8 %x to <2 x i4>
  %r = extractelement <2 x i4> %v, i32 1
  ret i4 %r
}
define i4 @tgt_high_lane(i8 %x) {
  %r = trunc i8 %x to i4
  ret i4 %r
}

; run first_byte(0x0102030405060708090A) => returned i8 1
define i8 @first_byte(i80 %x) {
  %p = alloca i80
  store i80 %x, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; Address arithmetic wraps at the index width.
; run index_width(0x1FFFF) => returned { i32, i16 } {65537, 1}
define { i32, i16 } @index_width(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 2
  %all = ptrtoint ptr %q to i32
  %address = ptrtoaddr ptr %q to i16
  %a = insertvalue { i32, i16 } poison, i32 %all, 0
  %r = insertvalue { i32, i16 } %a, i16 %address, 1
  ret { i32, i16 } %r
}
