declare i5 @llvm.fshl.i5(i5, i5, i5)
declare i8 @llvm.ctlz.i8(i8, i1)
declare i100 @llvm.sadd.sat.i100(i100, i100)
declare { i1, i1 } @llvm.smul.with.overflow.i1(i1, i1)
declare void @llvm.assume(i1)

; run flags(127, 1) => returned <6 x i8> <-128, poison, 126, 127, poison, poison>
; run flags(-2, 2) => returned <6 x i8> <poison, 0, -4, -64, poison, poison>
; run flags(4, 1) => returned <6 x i8> <5, 5, 3, 4, 2, 5>
define <6 x i8> @flags(i8 %x, i8 %y) {
  %a = add nuw i8 %x, %y
  %b = add nsw i8 %x, %y
  %c = sub nuw i8 %x, %y
  %m = mul i8 %y, %y
  %s = shl i8 %m, 4
  %one = icmp eq i8 %y, 1
  %n = sub i8 0, %s
  %d = select i1 %one, i8 %x, i8 %n
  %e = lshr exact i8 %x, %y
  %f = or disjoint i8 %x, %y
  %v0 = insertelement <6 x i8> poison, i8 %a, i8 0
  %v1 = insertelement <6 x i8> %v0, i8 %b, i8 1
  %v2 = insertelement <6 x i8> %v1, i8 %c, i8 2
  %v3 = insertelement <6 x i8> %v2, i8 %d, i8 3
  %v4 = insertelement <6 x i8> %v3, i8 %e, i8 4
  %v5 = insertelement <6 x i8> %v4, i8 %f, i8 5
  ret <6 x i8> %v5
}

; run trunc_nuw(<255, 256, -1>) => returned <3 x i8> <-1, poison, poison>
define <3 x i8> @trunc_nuw(<3 x i16> %x) {
  %r = trunc nuw <3 x i16> %x to <3 x i8>
  ret <3 x i8> %r
}
; run trunc_nsw(<127, 128, -128>) => returned <3 x i8> <127, poison, -128>
define <3 x i8> @trunc_nsw(<3 x i80> %x) {
  %r = trunc nsw <3 x i80> %x to <3 x i8>
  ret <3 x i8> %r
}
; run nneg(<1, -1>) => returned <2 x i16> <1, poison>
define <2 x i16> @nneg(<2 x i8> %x) {
  %r = zext nneg <2 x i8> %x to <2 x i16>
  ret <2 x i16> %r
}
; run samesign(<-2, 1>) => returned <2 x i1> <true, poison>
define <2 x i1> @samesign(<2 x i8> %x) {
  %r = icmp samesign ult <2 x i8> %x, splat (i8 -1)
  ret <2 x i1> %r
}

; run shift(<4, 5, -1>) => returned <3 x i5> <-16, poison, poison>
define <3 x i5> @shift(<3 x i5> %n) {
  %r = shl <3 x i5> splat (i5 1), %n
  ret <3 x i5> %r
}
; The amount is taken modulo 5, not masked.
; run rotate(6) => returned i5 2
define i5 @rotate(i5 %n) {
  %r = call i5 @llvm.fshl.i5(i5 1, i5 1, i5 %n)
  ret i5 %r
}

; run srem(7, -2) => returned i8 1
; run srem(7, 0) => undefined behaviour: division by zero
; run srem(7, poison) => undefined behaviour: division by poison
; run srem(7, undef) => undefined behaviour: division by zero
; run srem(-128, -1) => undefined behaviour: signed division overflows
; run srem(poison, -1) => undefined behaviour
; run srem(poison, 2) => returned i8 poison
; run srem(300, 1) => error: argument 1: "300" is not a value of type i8: it does not fit
; run srem(1) => error: the function takes 2 arguments, and 1 were given
define i8 @srem(i8 %x, i8 %y) {
  %r = srem i8 %x, %y
  ret i8 %r
}

; run ctlz(0) => returned i8 poison
; run ctlz(3) => returned i8 6
define i8 @ctlz(i8 %x) {
  %r = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  ret i8 %r
}
; run wide(633825300114114700748351602687) => returned i100 633825300114114700748351602687
; run wide(-3) => returned i100 -1
define i100 @wide(i100 %x) {
  %r = call i100 @llvm.sadd.sat.i100(i100 %x, i100 2)
  ret i100 %r
}
; run overflow(true) => returned { i1, i1 } {true, true}
define { i1, i1 } @overflow(i1 %x) {
  %r = call { i1, i1 } @llvm.smul.with.overflow.i1(i1 %x, i1 true)
  ret { i1, i1 } %r
}

; run select(true, 1, poison) => returned i8 1
; run select(poison, 1, 1) => returned i8 poison
define i8 @select(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; run control(1, false) => returned i8 2
; run control(poison, false) => undefined behaviour: switch on poison or undef
; run control(0, poison) => undefined behaviour: branch on poison or undef
; run control(0, undef) => undefined behaviour
; run control(0, true) => out of fuel
; run control(2, true) => undefined behaviour: unreachable was reached
define i8 @control(i70 %n, i1 %again) {
entry:
  switch i70 %n, label %never [ i70 0, label %loop
                                i70 1, label %loop ]
loop:
  %a = phi i8 [ 1, %entry ], [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ 2, %entry ], [ %a, %loop ]
  br i1 %again, label %loop, label %done
done:
  ret i8 %b
never:
  unreachable
}

; Running out of fuel shows nothing.
; exhaust count() => inconclusive: the limit of steps was reached in the source
define i8 @src_count() mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  br label %loop
}
define i8 @tgt_count() {
  unreachable
}

; A loop that comes back to the same state never ends, and may be deleted only under mustprogress.
; compare hang(true) => differs: calls
; compare hang(false) => agrees
define void @src_hang(i1 %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_hang(i1 %again) {
  ret void
}
; exhaust spin() => source undefined
define i8 @src_spin() mustprogress {
entry:
  br label %loop
loop:
  br label %loop
}
define i8 @tgt_spin() {
  unreachable
}

; exhaust assumed() => agrees
define i8 @src_assumed(i8 %x) {
  %small = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %small)
  %r = lshr i8 %x, 4
  ret i8 %r
}
define i8 @tgt_assumed(i8 %x) {
  ret i8 0
}

; exhaust vacuous() => source undefined
define i8 @src_vacuous(i8 %x) {
  %r = udiv i8 %x, 0
  ret i8 %r
}
define i8 @tgt_vacuous(i8 %x) {
  ret i8 1
}

; exhaust select_to_and() => differs: poison: the result: the source has false, and the target has poison
define i1 @src_select_to_and(i1 %x, i1 %y) {
  %r = select i1 %x, i1 %y, i1 false
  ret i1 %r
}
define i1 @tgt_select_to_and(i1 %x, i1 %y) {
  %r = and i1 %x, %y
  ret i1 %r
}

; exhaust one_input() => differs: value
define i1 @src_one_input(i9 %x, i9 %y) {
  %a = icmp eq i9 %x, 301
  %b = icmp eq i9 %y, 77
  %r = and i1 %a, %b
  ret i1 %r
}
define i1 @tgt_one_input(i9 %x, i9 %y) {
  ret i1 false
}

; exhaust claims_noundef() => differs: undefined behaviour
define i8 @src_claims_noundef(i8 %x) {
  ret i8 %x
}
define noundef i8 @tgt_claims_noundef(i8 %x) {
  ret i8 %x
}
; exhaust claims_range() => differs: poison
define i8 @src_claims_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}
define range(i8 0, 7) i8 @tgt_claims_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}
; exhaust claims_returned() => differs: undefined behaviour
define i8 @src_claims_returned(i8 %x) {
  %r = and i8 %x, 127
  ret i8 %r
}
define i8 @tgt_claims_returned(i8 returned %x) {
  %r = and i8 %x, 127
  ret i8 %r
}
