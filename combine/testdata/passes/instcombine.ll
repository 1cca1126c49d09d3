; passes: instcombine
target datalayout = "e-ni:7-n8:16:32:64"

; A cast is pushed round a loop, and the wide loop goes.
define i8 @narrow_loop(i8 %x, i8 %n) {
entry:
  %wx = zext i8 %x to i32
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul nsw i32 %sum, %wx
  %i.next = add i8 %i, 1
  %again = icmp ult i8 %i.next, %n
  br i1 %again, label %loop, label %exit
exit:
  %r = trunc i32 %next to i8
  ret i8 %r
}

; The masks of the inner steps are not demanded.
define i32 @widen_tree(i32 %x, i32 %y) {
  %nx = trunc i32 %x to i8
  %ny = trunc i32 %y to i8
  %a = add i8 %nx, %ny
  %m = mul i8 %a, %nx
  %r = zext i8 %m to i32
  ret i32 %r
}

define i32 @widen_signed_tree(i32 %x, i8 %y) {
  %nx = trunc i32 %x to i16
  %wy = sext i8 %y to i16
  %a = sub i16 %nx, %wy
  %m = mul i16 %a, 3
  %r = sext i16 %m to i32
  ret i32 %r
}

define i8 @keep_tree_with_another_use(i8 %x, i8 %y, ptr %p) {
  %wx = zext i8 %x to i32
  %wy = sext i8 %y to i32
  %s = mul i32 %wx, %wy
  store i32 %s, ptr %p
  %r = trunc i32 %s to i8
  ret i8 %r
}

define float @phi_with_one_other_input(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ %x, %then ], [ 1065353216, %entry ]
  %r = bitcast i32 %p to float
  ret float %r
}

define <3 x i8> @lanes_differ_and_one_is_poison(<3 x i16> %x) {
  %s = shl <3 x i16> %x, <i16 1, i16 poison, i16 7>
  %r = trunc <3 x i16> %s to <3 x i8>
  ret <3 x i8> %r
}

define <2 x i8> @keep_when_one_lane_fails(<2 x i16> %x) {
  %s = shl <2 x i16> %x, <i16 1, i16 8>
  %r = trunc <2 x i16> %s to <2 x i8>
  ret <2 x i8> %r
}

; %x is read twice by the rotation, and may be undef.
define i8 @rotate_freezes(i8 %x, i32 %n) {
  %w = zext i8 %x to i32
  %rest = sub i32 8, %n
  %high = shl i32 %w, %n
  %low = lshr i32 %w, %rest
  %o = or i32 %low, %high
  %r = trunc i32 %o to i8
  ret i8 %r
}

define i8 @rotate_of_noundef(i8 noundef %x, i32 %n) {
  %w = zext i8 %x to i32
  %rest = sub i32 8, %n
  %high = shl i32 %w, %n
  %low = lshr i32 %w, %rest
  %o = or i32 %low, %high
  %r = trunc i32 %o to i8
  ret i8 %r
}

define <2 x i16> @integer_from_parts(i16 %a, i16 %b) {
  %wa = zext i16 %a to i32
  %wb = zext i16 %b to i32
  %high = shl i32 %wb, 16
  %o = or i32 %high, %wa
  %r = bitcast i32 %o to <2 x i16>
  ret <2 x i16> %r
}

define i64 @address_arithmetic(i64 %base, i64 %i, i64 %j) {
  %p = inttoptr i64 %base to ptr
  %q = getelementptr i32, ptr %p, i64 %i
  %s = getelementptr i8, ptr %q, i64 %j
  %r = ptrtoint ptr %s to i64
  ret i64 %r
}

define i32 @keep_non_integral(ptr addrspace(7) %p) {
  %r = ptrtoint ptr addrspace(7) %p to i32
  ret i32 %r
}

define half @narrow_float_drops_ninf(half %x) {
  %w = fpext half %x to float
  %m = fmul ninf float 3.0, %w
  %r = fptrunc float %m to half
  ret half %r
}

define half @keep_constant_that_does_not_fit(half %x) {
  %w = fpext half %x to float
  %m = fadd float %w, 2049.0
  %r = fptrunc float %m to half
  ret half %r
}

define float @keep_flushed_subnormals(float %x) "denormal-fp-math"="preserve-sign" {
  %w = fpext float %x to double
  %r = fptrunc double %w to float
  ret float %r
}

; The store sees which zero was chosen, and so must the result.
define half @keep_choice_that_another_sees(half nofpclass(nan) %x, ptr %p) {
  %w = fpext nsz half %x to float
  store float %w, ptr %p
  %r = fptrunc float %w to half
  ret half %r
}

define half @extension_that_another_sees(half nofpclass(nan) %x, ptr %p) {
  %w = fpext half %x to float
  store float %w, ptr %p
  %r = fptrunc float %w to half
  ret half %r
}

define i12 @keep_roundtrip_one_bit_too_wide(i16 %x) {
  %f = sitofp i16 %x to half
  %r = fptosi half %f to i12
  ret i12 %r
}

define i32 @assumed_sign(i8 %x) {
  %positive = icmp sgt i8 %x, -1
  call void @llvm.assume(i1 %positive)
  %r = sext i8 %x to i32
  ret i32 %r
}

; The call may not return, so the assumption says nothing before it.
define void @keep_assumed_too_late(i8 %x) {
  %w = sext i8 %x to i32
  call void @use(i32 %w)
  %positive = icmp sgt i8 %x, -1
  call void @llvm.assume(i1 %positive)
  ret void
}

; The flag looks at the bits that the truncation drops.
define i8 @keep_bits_that_a_flag_demands(i32 %x, i32 %y) {
  %m = and i32 %x, 65535
  %s = add nuw i32 %m, %y
  %r = trunc i32 %s to i8
  ret i8 %r
}

define <2 x i8> @constants() {
  %a = bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 4> to <2 x i8>
  %b = udiv <2 x i8> %a, <i8 3, i8 1>
  %c = shufflevector <2 x i8> %b, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %c
}

define i8 @keep_unreachable_loop(i8 %x) {
entry:
  ret i8 %x
never:
  %a = add i32 %a, 0
  %r = trunc i32 %a to i8
  ret i8 %r
}

declare void @llvm.assume(i1)
declare void @use(i32)

; The rule for this counts on its constants being folded.
define <vscale x 4 x i1> @scalable_constants_fold(<vscale x 4 x i8> %x) {
  %f = uitofp <vscale x 4 x i8> %x to <vscale x 4 x float>
  %r = fcmp oge <vscale x 4 x float> %f, splat (float 6.553500e+04)
  ret <vscale x 4 x i1> %r
}
