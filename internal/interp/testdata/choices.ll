; exhaust freeze_both() => agrees
define i8 @src_freeze_both(i8 %x) {
  %f = freeze i8 %x
  %r = mul i8 %f, 2
  ret i8 %r
}
define i8 @tgt_freeze_both(i8 %x) {
  %f = freeze i8 %x
  %r = add i8 %f, %f
  ret i8 %r
}

; Any choice of the target is a witness, and no choice of the source is odd.
; compare freeze_later(poison) => differs: value
define i32 @src_freeze_later(i32 %x) {
  %f = freeze i32 %x
  %r = shl i32 %f, 1
  ret i32 %r
}
define i32 @tgt_freeze_later(i32 %x) {
  %d = shl i32 %x, 1
  %r = freeze i32 %d
  ret i32 %r
}

; compare freeze_to_constant() => agrees
define i32 @src_freeze_to_constant() {
  %f = freeze i32 poison
  ret i32 %f
}
define i32 @tgt_freeze_to_constant() {
  ret i32 12345
}

; compare wide_freeze(poison) => agrees on the choices tried
define i128 @src_wide_freeze(i128 %x) {
  %f = freeze i128 %x
  ret i128 %f
}
define i128 @tgt_wide_freeze(i128 %x) {
  %f = freeze i128 %x
  ret i128 %f
}

; The choice that would match is not among those tried.
; compare needle() => inconclusive: the source has too many choices to try
define i1 @src_needle() {
  %f = freeze i32 poison
  %r = icmp eq i32 %f, 987654
  ret i1 %r
}
define i1 @tgt_needle() {
  ret i1 true
}

; compare enumerated() => differs: value
define i8 @src_enumerated() {
  %f = freeze i8 poison
  %r = mul i8 %f, %f
  ret i8 %r
}
define i8 @tgt_enumerated() {
  ret i8 2
}

; compare may_trap() => source undefined
define i8 @src_may_trap() {
  %f = freeze i8 poison
  %d = add i8 %f, 9
  %q = udiv i8 1, %d
  ret i8 1
}
define i8 @tgt_may_trap() {
  ret i8 2
}

; compare freeze_is_not_undef() => differs: value
define i8 @src_freeze_is_not_undef() {
  %f = freeze i8 undef
  ret i8 %f
}
define i8 @tgt_freeze_is_not_undef() {
  ret i8 undef
}

; exhaust undef_twice() => agrees
; compare undef_twice(undef) => differs: value
define i4 @src_undef_twice(i4 %x) {
  %r = shl i4 %x, 1
  ret i4 %r
}
define i4 @tgt_undef_twice(i4 %x) {
  %r = add i4 %x, %x
  ret i4 %r
}

; A value computed from undef is chosen anew at each use, too.
; compare unstable() => inconclusive
define i4 @src_unstable() {
  %a = mul i4 undef, 3
  %r = sub i4 %a, %a
  ret i4 %r
}
define i4 @tgt_unstable() {
  ret i4 1
}

; compare undef_to_poison() => differs: poison
define i8 @src_undef_to_poison() {
  ret i8 undef
}
define i8 @tgt_undef_to_poison() {
  ret i8 poison
}

; Bits that do not reach the result cost nothing.
; compare masked(5) => agrees
define i64 @src_masked(i8 %x) {
  %r = zext i8 %x to i64
  ret i64 %r
}
define i64 @tgt_masked(i8 %x) {
  %p = alloca i64
  store i8 %x, ptr %p
  %all = load i64, ptr %p
  %r = and i64 %all, 255
  ret i64 %r
}
