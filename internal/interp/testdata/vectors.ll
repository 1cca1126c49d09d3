declare i8 @llvm.vector.reduce.add.nxv2i8(<vscale x 2 x i8>)
declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>)

; run@16 shuffle(<1, 2>) => returned <3 x i8> <2, undef, 7>
; run@17 shuffle(<1, 2>) => returned <3 x i8> <2, poison, 7>
define <3 x i8> @shuffle(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> splat (i8 7), <3 x i32> <i32 1, i32 undef, i32 2>
  ret <3 x i8> %r
}

; run extract(1) => returned i8 6
; run extract(2) => returned i8 poison
; run extract(18446744073709551616) => returned i8 poison
define i8 @extract(i128 %i) {
  %r = extractelement <2 x i8> <i8 5, i8 6>, i128 %i
  ret i8 %r
}

; run repack(<1, 2, poison, 3>) => returned <2 x i6> <17, poison>
define <2 x i6> @repack(<4 x i3> %x) {
  %r = bitcast <4 x i3> %x to <2 x i6>
  ret <2 x i6> %r
}
; run widen(<1, poison>) => returned i128 poison
define i128 @widen(<2 x i64> %x) {
  %r = bitcast <2 x i64> %x to i128
  ret i128 %r
}

; run through_memory(<true, poison, false>) => returned <3 x i1> <true, poison, false>
define <3 x i1> @through_memory(<3 x i1> %x) {
  %p = alloca i8
  store <3 x i1> %x, ptr %p, align 1
  %r = load <3 x i1>, ptr %p, align 1
  ret <3 x i1> %r
}

; run scalable(3) => returned i8 24
define i8 @scalable(<vscale x 2 x i8> %x) vscale_range(4,8) {
  %r = call i8 @llvm.vector.reduce.add.nxv2i8(<vscale x 2 x i8> %x)
  ret i8 %r
}

; run masked(&1, <true, false>) => returned <2 x i8> <0, 9>
; run masked(&1, <true, true>) => undefined behaviour: access out of bounds
define <2 x i8> @masked(ptr %p, <2 x i1> %mask) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %mask, <2 x i8> splat (i8 9))
  ret <2 x i8> %r
}

; run aggregate({1, [2, poison]}) => returned { i8, [2 x i8] } {2, [2, poison]}
define { i8, [2 x i8] } @aggregate({ i8, [2 x i8] } %x) {
  %e = extractvalue { i8, [2 x i8] } %x, 1, 0
  %r = insertvalue { i8, [2 x i8] } %x, i8 %e, 0
  ret { i8, [2 x i8] } %r
}

; exhaust lane_poison() => differs: poison
define i4 @src_lane_poison(<2 x i4> %x) {
  %r = extractelement <2 x i4> %x, i32 0
  ret i4 %r
}
define i4 @tgt_lane_poison(<2 x i4> %x) {
  %all = bitcast <2 x i4> %x to i8
  %r = trunc i8 %all to i4
  ret i4 %r
}
