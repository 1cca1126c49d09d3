; Integers, poison, undefined behaviour and choices.
declare void @llvm.assume(i1)
declare i32 @llvm.vscale.i32()

; distribute: proved
define i32 @src_distribute(i32 %x, i32 %y) {
  %a = add i32 %x, 3
  %r = mul i32 %a, %y
  ret i32 %r
}
define i32 @tgt_distribute(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = mul i32 %y, 3
  %r = add i32 %a, %b
  ret i32 %r
}

; needle: refuted value
define i1 @src_needle(i64 %x) {
  %a = mul i64 %x, 6364136223846793005
  %r = icmp eq i64 %a, 1442695040888963407
  ret i1 %r
}
define i1 @tgt_needle(i64 %x) {
  ret i1 false
}

; gained_flag: refuted poison
define i32 @src_gained_flag(i32 %x, i32 %y) {
  %r = add i32 %x, %y
  ret i32 %r
}
define i32 @tgt_gained_flag(i32 %x, i32 %y) {
  %r = add nsw i32 %x, %y
  ret i32 %r
}

; new_division: refuted undefined behaviour
define i32 @src_new_division(i32 %x, i32 %y) {
  ret i32 %x
}
define i32 @tgt_new_division(i32 %x, i32 %y) {
  %d = udiv i32 %x, %y
  ret i32 %x
}

; select_to_and: refuted poison
define i1 @src_select_to_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt_select_to_and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

; precondition: proved
define i32 @src_precondition(i32 %x, i32 %y) {
  %c = icmp sge i32 %x, 0
  call void @llvm.assume(i1 %c)
  %r = ashr i32 %x, %y
  ret i32 %r
}
define i32 @tgt_precondition(i32 %x, i32 %y) {
  %r = lshr i32 %x, %y
  ret i32 %r
}

; impossible: vacuous
define i32 @src_impossible(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, 0
  call void @llvm.assume(i1 %c)
  ret i32 0
}
define i32 @tgt_impossible(i32 %x, i32 %y) {
  ret i32 1
}

; push_freeze: proved
define i32 @src_push_freeze(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 7
  %r = freeze i32 %a
  ret i32 %r
}
define i32 @tgt_push_freeze(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %r = add i32 %f, 7
  ret i32 %r
}

; split_freeze: refuted value
define i32 @src_split_freeze(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %r = sub i32 %f, %f
  ret i32 %r
}
define i32 @tgt_split_freeze(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %g = freeze i32 %x
  %r = sub i32 %f, %g
  ret i32 %r
}

; one_choice_two_lanes: refuted value
define <2 x i8> @src_one_choice_two_lanes() {
  %f = freeze i8 poison
  %a = insertelement <2 x i8> poison, i8 %f, i32 0
  %r = insertelement <2 x i8> %a, i8 %f, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_one_choice_two_lanes() {
  ret <2 x i8> <i8 1, i8 2>
}

; undef_absorbs: proved
define i32 @src_undef_absorbs(i32 %x, i32 %y) {
  %r = add i32 %x, undef
  ret i32 %r
}
define i32 @tgt_undef_absorbs(i32 %x, i32 %y) {
  ret i32 undef
}

; undef_used_twice: refuted value
define i8 @src_undef_used_twice() {
  %u = xor i8 undef, 1
  %r = shl i8 %u, 1
  ret i8 %r
}
define i8 @tgt_undef_used_twice() {
  %u = xor i8 undef, 1
  %r = add i8 %u, %u
  ret i8 %r
}

; undef_is_not_poison: refuted poison
define i8 @src_undef_is_not_poison() {
  ret i8 undef
}
define i8 @tgt_undef_is_not_poison() {
  ret i8 poison
}

; more_undefined: refuted value
define i8 @src_more_undefined() {
  %f = freeze i8 undef
  ret i8 %f
}
define i8 @tgt_more_undefined() {
  ret i8 undef
}

; branch_on_undef: refuted undefined behaviour
define void @src_branch_on_undef() {
  ret void
}
define void @tgt_branch_on_undef() {
  br i1 undef, label %a, label %a
a:
  ret void
}

; lane_poison: refuted poison
define <2 x i8> @src_lane_poison(<2 x i8> %v) {
  ret <2 x i8> %v
}
define <2 x i8> @tgt_lane_poison(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = bitcast i16 %w to <2 x i8>
  ret <2 x i8> %r
}

; gained_range: refuted poison
define i32 @src_gained_range(i32 %x, i32 %y) {
  ret i32 %x
}
define range(i32 0, -1) i32 @tgt_gained_range(i32 %x, i32 %y) {
  ret i32 %x
}

; vscale_power: proved
define i32 @src_vscale_power() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %r = and i32 %v, 224
  ret i32 %r
}
define i32 @tgt_vscale_power() vscale_range(1,16) {
  ret i32 0
}

; scalable: bounded vscale up to 4
define <vscale x 2 x i8> @src_scalable(<vscale x 2 x i8> %v) {
  %r = add <vscale x 2 x i8> %v, %v
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_scalable(<vscale x 2 x i8> %v) {
  %r = shl <vscale x 2 x i8> %v, splat (i8 1)
  ret <vscale x 2 x i8> %r
}
