; passes: dce

declare i8 @pure() memory(none) nounwind willreturn
declare i8 @may_hang() memory(none) nounwind

define void @cycle(i1 %c, ptr %p) {
entry:
  %a = call i8 @pure()
  br label %loop
loop:
  %i = phi i8 [ %a, %entry ], [ %next, %loop ]
  %step = load i8, ptr %p
  %next = udiv i8 %i, %step
  br i1 %c, label %exit, label %loop
exit:
  ret void
}

define void @keep_effects(ptr %p) {
  %a = call i8 @may_hang()
  %b = load volatile i8, ptr %p
  %c = load atomic i8, ptr %p acquire, align 1
  ret void
}
