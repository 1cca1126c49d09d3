; Arithmetic from everyday code, longer than one fold's pattern.

define i8 @blend_pixel(i8 %a, i8 %b, i8 %alpha) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %w = zext i8 %alpha to i32
  %rest = sub nuw nsw i32 255, %w
  %p = mul nuw nsw i32 %x, %w
  %q = mul nuw nsw i32 %y, %rest
  %sum = add nuw nsw i32 %p, %q
  %scaled = udiv i32 %sum, 255
  %r = trunc i32 %scaled to i8
  ret i8 %r
}

define i16 @fixed_point_product(i16 %a, i16 %b) {
  %x = sext i16 %a to i32
  %y = sext i16 %b to i32
  %p = mul nsw i32 %x, %y
  %rounded = add nsw i32 %p, 16384
  %s = ashr i32 %rounded, 15
  %high = icmp sgt i32 %s, 32767
  %c = select i1 %high, i32 32767, i32 %s
  %r = trunc i32 %c to i16
  ret i16 %r
}

define i8 @floor_division(i8 %x, i8 %y) {
  %q = sdiv i8 %x, %y
  %r = srem i8 %x, %y
  %inexact = icmp ne i8 %r, 0
  %signs = xor i8 %r, %y
  %differ = icmp slt i8 %signs, 0
  %adjust = select i1 %inexact, i1 %differ, i1 false
  %one = sext i1 %adjust to i8
  %floor = add nsw i8 %q, %one
  ret i8 %floor
}

define i8 @ceiling_division(i8 %x, i8 %y) {
  %some = icmp ne i8 %x, 0
  %one = zext i1 %some to i8
  %less = sub i8 %x, %one
  %q = udiv i8 %less, %y
  %r = add i8 %q, %one
  ret i8 %r
}

define i16 @zigzag_round_trip(i16 %x) {
  %twice = shl i16 %x, 1
  %sign = ashr i16 %x, 15
  %code = xor i16 %twice, %sign
  %half = lshr i16 %code, 1
  %low = and i16 %code, 1
  %mask = sub nsw i16 0, %low
  %r = xor i16 %half, %mask
  ret i16 %r
}

define i16 @product_by_halves(i16 %x, i16 %y) {
  %xl = and i16 %x, 255
  %xh = lshr i16 %x, 8
  %yl = and i16 %y, 255
  %yh = lshr i16 %y, 8
  %a = mul i16 %xh, %yl
  %b = mul i16 %xl, %yh
  %low = mul nuw i16 %xl, %yl
  %cross = add i16 %a, %b
  %moved = shl i16 %cross, 8
  %r = add i16 %moved, %low
  ret i16 %r
}

define i8 @hex_digit(i8 %c) {
  %d = add i8 %c, -48
  %decimal = icmp ult i8 %d, 10
  %lower = or i8 %c, 32
  %l = add i8 %lower, -97
  %letter = icmp ult i8 %l, 6
  %v = add nsw i8 %lower, -87
  %other = select i1 %letter, i8 %v, i8 -1
  %r = select i1 %decimal, i8 %d, i8 %other
  ret i8 %r
}

define i1 @is_leap_year(i16 %year) {
  %by4 = and i16 %year, 3
  %a = icmp eq i16 %by4, 0
  %by100 = srem i16 %year, 100
  %b = icmp ne i16 %by100, 0
  %by400 = srem i16 %year, 400
  %c = icmp eq i16 %by400, 0
  %plain = and i1 %a, %b
  %r = select i1 %plain, i1 true, i1 %c
  ret i1 %r
}

define i8 @median(i8 %a, i8 %b, i8 %c) {
  %ordered = icmp slt i8 %a, %b
  %low = select i1 %ordered, i8 %a, i8 %b
  %high = select i1 %ordered, i8 %b, i8 %a
  %under = icmp slt i8 %c, %high
  %capped = select i1 %under, i8 %c, i8 %high
  %over = icmp sgt i8 %capped, %low
  %r = select i1 %over, i8 %capped, i8 %low
  ret i8 %r
}

define i1 @pair_less(i8 %a1, i8 %a2, i8 %b1, i8 %b2) {
  %tie = icmp eq i8 %a1, %b1
  %first = icmp slt i8 %a1, %b1
  %second = icmp ult i8 %a2, %b2
  %r = select i1 %tie, i1 %second, i1 %first
  ret i1 %r
}

define i8 @collected_terms(i8 %x, i8 %y, i8 %z) {
  %a = mul nsw i8 %x, 3
  %b = mul nsw i8 %x, %y
  %c = sub nsw i8 %a, %z
  %d = add nsw i8 %c, %b
  %e = add nsw i8 %d, %z
  %r = add nsw i8 %e, %x
  ret i8 %r
}

define i1 @any_bit_of(i16 %x) {
  %a = lshr i16 %x, 3
  %b = lshr i16 %x, 7
  %c = or i16 %a, %b
  %d = or i16 %c, %x
  %e = and i16 %d, 1
  %r = icmp ne i16 %e, 0
  ret i1 %r
}

define float @to_unit_interval(i16 %x) {
  %f = sitofp i16 %x to float
  %scaled = fdiv float %f, 32768.0
  %low = fcmp olt float %scaled, -0.5
  %r = select i1 %low, float -0.5, float %scaled
  ret float %r
}

define i32 @round_away(float %x) {
  %negative = fcmp olt float %x, 0.0
  %half = select i1 %negative, float -0.5, float 0.5
  %sum = fadd float %x, %half
  %r = fptosi float %sum to i32
  ret i32 %r
}

define i16 @through_floats(i8 %a, i8 %b) {
  %x = uitofp i8 %a to float
  %y = sitofp i8 %b to float
  %p = fmul float %x, %y
  %s = fsub float %p, 3.0
  %r = fptosi float %s to i16
  ret i16 %r
}

define float @interpolate(float %a, float %b, float %t) {
  %rest = fsub float 1.0, %t
  %p = fmul float %a, %rest
  %q = fmul float %b, %t
  %r = fadd float %p, %q
  ret float %r
}

define i32 @sortable_key(float %x) {
  %bits = bitcast float %x to i32
  %sign = ashr i32 %bits, 31
  %mask = or i32 %sign, -2147483648
  %r = xor i32 %bits, %mask
  ret i32 %r
}

define <2 x float> @complex_product(<2 x float> %a, <2 x float> %b) {
  %re = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> zeroinitializer
  %im = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %swapped = shufflevector <2 x float> %b, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %p = fmul <2 x float> %re, %b
  %q = fmul <2 x float> %im, %swapped
  %d = fsub <2 x float> %p, %q
  %s = fadd <2 x float> %p, %q
  %r = shufflevector <2 x float> %d, <2 x float> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %r
}

define <4 x i32> @pairwise_products(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %p = mul nsw <8 x i32> %x, %y
  %even = shufflevector <8 x i32> %p, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %p, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = add <4 x i32> %even, %odd
  ret <4 x i32> %r
}

define i1 @all_lanes_in_range(<4 x i32> %v) {
  %a = extractelement <4 x i32> %v, i32 0
  %b = extractelement <4 x i32> %v, i32 1
  %c = extractelement <4 x i32> %v, i32 2
  %d = extractelement <4 x i32> %v, i32 3
  %p = icmp slt i32 %a, 9
  %q = icmp slt i32 %b, 9
  %r = icmp slt i32 %c, 9
  %s = icmp slt i32 %d, 9
  %pq = select i1 %p, i1 %q, i1 false
  %pqr = select i1 %pq, i1 %r, i1 false
  %all = select i1 %pqr, i1 %s, i1 false
  ret i1 %all
}
