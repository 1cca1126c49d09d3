; stage: opt
; args: -passes=simplifycfg
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(false, false, false, false) must give false; the compiled code divides by zero
; fault: A branch is merged into the one before it, with a remainder that is its condition and may divide by zero.
; tracker: no report was found
; found-by: a campaign

define i1 @f(i1 %x, i1 %guard, i1 %a, i1 %b) {
entry:
  br i1 %guard, label %divide, label %no
divide:
  %rest = urem i1 %x, %x
  br i1 %rest, label %yes, label %no
no:
  ret i1 %a
yes:
  ret i1 %b
}
