; Poison is returned for a returned argument.
; llvm: 22
; passes: nary-reassociate
; verdict: suspect
; reason: marked returned

define i8 @f(i8 returned %a, i8 %b, i8 %c) {
  %same = mul i8 %a, 1
  %less = sub i8 %same, %b
  %more = add i8 %less, %c
  %r = add i8 %more, %b
  ret i8 %r
}
