; Every function here must be "tested" on every target. The masks keep few bits, so that inputs reach every case.

define i32 @cleared_words(i128 %x) {
entry:
  %v = and i128 %x, u0x80000001000000000000000300000000
  switch i128 %v, label %exit [
    i128 0, label %a
    i128 u0x100000000, label %b
    i128 u0x80000000000000000000000100000000, label %c
    i128 u0x80000001000000000000000100000000, label %exit
    i128 u0x00000001000000000000000300000000, label %a
    i128 u0x80000001000000000000000300000000, label %b
  ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ]
  ret i32 %r
}

define i32 @cases_outside_the_mask(i128 %x) {
  %v = and i128 u0x30000000000000000, %x
  switch i128 %v, label %other [ i128 1, label %never  i128 u0x10000000000000001, label %never  i128 u0x10000000000000000, label %one ]
never:
  ret i32 1
one:
  ret i32 2
other:
  ret i32 3
}

; The sum leaves junk above the 67 bits, and the mask keeps the sign bit.
define i32 @partial_top_word(i67 %x, i67 %y) {
  %sum = add i67 %x, %y
  %v = and i67 %sum, u0x70000000000000001
  switch i67 %v, label %other [
    i67 u0x70000000000000001, label %a
    i67 u0x60000000000000001, label %b
    i67 u0x40000000000000001, label %a
    i67 u0x00000000000000001, label %b
    i67 u0x30000000000000001, label %a
    i67 u0x40000000000000000, label %b
  ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 3
}

define i32 @whole_word_kept(i2 %low, i64 %high) {
  %l = sext i2 %low to i128
  %h = zext i64 %high to i128
  %shifted = shl i128 %h, 64
  %x = xor i128 %l, %shifted
  %v = and i128 %x, u0x1FFFFFFFFFFFFFFFF
  switch i128 %v, label %other [ i128 u0x1FFFFFFFFFFFFFFFF, label %a  i128 u0xFFFFFFFFFFFFFFFE, label %b  i128 1, label %a ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 3
}

define i32 @unreachable_default(i128 %x) {
  %odd = or i128 %x, 1
  %v = and i128 %odd, u0x10000000000000001
  switch i128 %v, label %never [ i128 1, label %a  i128 u0x10000000000000001, label %b ]
a:
  ret i32 1
b:
  ret i32 2
never:
  unreachable
}

define i32 @empty_mask(i128 %x) {
  %v = and i128 %x, 0
  switch i128 %v, label %other [ i128 1, label %other  i128 0, label %zero ]
zero:
  ret i32 1
other:
  ret i32 2
}

define i64 @in_a_loop(i64 %x) {
entry:
  br label %loop
loop:
  %rest = phi i64 [ %x, %entry ], [ %next, %loop ], [ %next, %loop ]
  %next = lshr i64 %rest, 1
  %v = and i64 %rest, u0x100000001
  switch i64 %v, label %exit [ i64 1, label %loop  i64 u0x100000001, label %loop ]
exit:
  ret i64 %rest
}
