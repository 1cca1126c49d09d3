; The intrinsics that loop passes write. Each source returns its last argument, which is the result that is expected.
; The expected results are model-labelled, from the Language Reference.

@bytes = constant [8 x i8] c"\0A\0B\0C\0D\0E\0F\10\11", align 8

; compare lane_mask(3, 5, <1, 1, 0, 0>) => agrees
; compare lane_mask(3, 5, <1, 1, 0, 1>) => differs: value
; compare lane_mask(254, 255, <1, 0, 0, 0>) => agrees
; compare lane_mask(7, 0, <0, 0, 0, 0>) => agrees
; run tgt_lane_mask(poison, 1, poison) => returned <4 x i8> <poison, poison, poison, poison>
define <4 x i8> @src_lane_mask(i8 %a, i8 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_lane_mask(i8 %a, i8 %n, <4 x i8> %want) {
  %m = call <4 x i1> @llvm.get.active.lane.mask(i8 %a, i8 %n)
  %r = zext <4 x i1> %m to <4 x i8>
  ret <4 x i8> %r
}

; compare war(100, 108, <1, 1, 0, 0>) => agrees
; compare war(100, 108, <1, 1, 0, 1>) => differs: value
; compare war(100, 109, <1, 1, 1, 0>) => agrees
; compare war(108, 100, <1, 1, 1, 1>) => agrees
; compare war(100, 100, <1, 1, 1, 1>) => agrees
; run tgt_war(-12, -8, poison) => returned <4 x i8> <poison, poison, poison, poison>
define <4 x i8> @src_war(i64 %a, i64 %b, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_war(i64 %a, i64 %b, <4 x i8> %want) {
  %m = call <4 x i1> @llvm.loop.dependence.war.mask(i64 %a, i64 %b, i64 4)
  %r = zext <4 x i1> %m to <4 x i8>
  ret <4 x i8> %r
}

; compare raw(&64, 8, <1, 1, 0, 0>) => agrees
; compare raw(&64, 8, <1, 1, 0, 1>) => differs: value
; compare raw(&64, -4, <1, 0, 0, 0>) => agrees
; compare raw(&64, 0, <1, 1, 1, 1>) => agrees
define <4 x i8> @src_raw(ptr %a, i64 %d, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_raw(ptr %a, i64 %d, <4 x i8> %want) {
  %b = getelementptr i8, ptr %a, i64 %d
  %m = call <4 x i1> @llvm.loop.dependence.raw.mask(ptr %a, ptr %b, i64 4)
  %r = zext <4 x i1> %m to <4 x i8>
  ret <4 x i8> %r
}

; compare length(5, 4) => differs: value
; compare length(5, 3) => differs: value
; compare length(9, 4) => differs: value
; compare length(3, 3) => agrees
; compare length(3, 2) => differs: value
; compare length(0, 0) => agrees
; compare length(8, 4) => agrees
; run tgt_length(poison, poison) => returned i32 poison
define i32 @src_length(i64 %n, i32 %want) {
  ret i32 %want
}
define i32 @tgt_length(i64 %n, i32 %want) {
  %r = call i32 @llvm.experimental.get.vector.length(i64 %n, i32 4, i1 false)
  ret i32 %r
}

; A source may give any length in its range, and two calls agree.
; compare any_length(9, 5) => agrees
; compare any_length(8, 3) => differs: value
; compare any_length(17, 7) => inconclusive
define i32 @src_any_length(i32 %n, i32 %want) {
  %r = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 8, i1 false)
  ret i32 %r
}
define i32 @tgt_any_length(i32 %n, i32 %want) {
  ret i32 %want
}
; compare same_length(5) => agrees on the choices tried
define i32 @src_same_length(i32 %n) {
  ret i32 0
}
define i32 @tgt_same_length(i32 %n) {
  %a = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 4, i1 false)
  %b = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 4, i1 false)
  %r = sub i32 %a, %b
  ret i32 %r
}

; compare cttz(<0, 0, 2, poison>, 2) => agrees
; compare cttz(<0, 0, 2, poison>, 3) => differs: value
; compare cttz(<0, 0, 0, 0>, 4) => agrees
; run tgt_cttz(<0, poison, 1, 0>, poison) => returned i8 poison
define i8 @src_cttz(<4 x i8> %x, i8 %want) {
  ret i8 %want
}
define i8 @tgt_cttz(<4 x i8> %x, i8 %want) {
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i8> %x, i1 false)
  ret i8 %r
}

; compare vp_cttz(<1, 0, 2, 0>, 4, 2) => agrees
; compare vp_cttz(<1, 0, 2, 0>, 4, 3) => differs: value
; compare vp_cttz(<poison, 0, 0, 1>, 3, 3) => agrees
; run tgt_vp_cttz(<0, 0, 0, 0>, 5, poison) => undefined behaviour
define i8 @src_vp_cttz(<4 x i8> %x, i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_vp_cttz(<4 x i8> %x, i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.cttz.elts(<4 x i8> %x, i1 false, <4 x i1> <i1 0, i1 1, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare cttz_none(<0, 1, 0, 0>, 1) => agrees
; compare cttz_none(<0, 1, 0, 0>, 0) => differs: value
; run tgt_cttz_none(<0, 0, 0, 0>, poison) => returned i8 poison
define i8 @src_cttz_none(<4 x i1> %x, i8 %want) {
  ret i8 %want
}
define i8 @tgt_cttz_none(<4 x i1> %x, i8 %want) {
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> %x, i1 true)
  ret i8 %r
}

; compare last(<1, 0, 1, 0>, 3) => agrees
; compare last(<1, 0, 1, 0>, 2) => differs: value
; compare last(<0, 0, 0, 0>, 9) => agrees
; run tgt_last(<1, 0, 0, poison>, poison) => returned i8 poison
define i8 @src_last(<4 x i1> %m, i8 %want) {
  ret i8 %want
}
define i8 @tgt_last(<4 x i1> %m, i8 %want) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> <i8 1, i8 2, i8 3, i8 poison>, <4 x i1> %m, i8 9)
  ret i8 %r
}

; compare match(<1, 1, 1, 0>, <1, 0, 1, 0>) => agrees
; compare match(<1, 1, 1, 0>, <1, 0, 1, 1>) => differs: value
; run tgt_match(<0, 1, 1, 1>, poison) => returned <4 x i8> <0, 0, 1, poison>
define <4 x i8> @src_match(<4 x i1> %k, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_match(<4 x i1> %k, <4 x i8> %want) {
  %m = call <4 x i1> @llvm.experimental.vector.match(<4 x i8> <i8 1, i8 2, i8 3, i8 poison>, <2 x i8> <i8 3, i8 1>, <4 x i1> %k)
  %r = zext <4 x i1> %m to <4 x i8>
  ret <4 x i8> %r
}

; compare compress(<0, 1, 0, 1>, <2, 4, 7, 8>) => agrees
; compare compress(<0, 1, 0, 1>, <2, 4, 7, 9>) => differs: value
; run tgt_compress(<0, poison, 0, 1>, poison) => returned <4 x i8> <poison, poison, poison, poison>
define <4 x i8> @src_compress(<4 x i1> %m, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_compress(<4 x i1> %m, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.experimental.vector.compress(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i1> %m, <4 x i8> <i8 5, i8 6, i8 7, i8 8>)
  ret <4 x i8> %r
}

; compare splice(<2, 3, 4, 5>) => agrees
; compare splice(<2, 3, 4, 4>) => differs: value
define <4 x i8> @src_splice(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_splice(<4 x i8> %want) {
  %r = call <4 x i8> @llvm.experimental.vector.splice.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 1)
  ret <4 x i8> %r
}

; compare splice_back(<4, 5, 6, 7>) => agrees
; compare splice_back(<4, 5, 6, 6>) => differs: value
define <4 x i8> @src_splice_back(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_splice_back(<4 x i8> %want) {
  %r = call <4 x i8> @llvm.vector.splice(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 -1)
  ret <4 x i8> %r
}

; compare left(1, <2, 3, 4, 5>) => agrees
; compare left(1, <2, 3, 4, 4>) => differs: value
; compare left(4, <5, 6, 7, 8>) => agrees
; run tgt_left(5, poison) => returned <4 x i8> <poison, poison, poison, poison>
define <4 x i8> @src_left(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_left(i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vector.splice.left(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 %n)
  ret <4 x i8> %r
}

; compare right(1, <4, 5, 6, 7>) => agrees
; compare right(1, <4, 5, 6, 6>) => differs: value
; compare right(0, <5, 6, 7, 8>) => agrees
; compare right(4, <1, 2, 3, 4>) => agrees
; run tgt_right(5, poison) => returned <4 x i8> <poison, poison, poison, poison>
define <4 x i8> @src_right(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_right(i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 %n)
  ret <4 x i8> %r
}

; compare interleave2(<0, 1, 2, 3>) => agrees
; compare interleave2(<0, 1, 2, 2>) => differs: value
define <4 x i8> @src_interleave2(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_interleave2(<4 x i8> %want) {
  %r = call <4 x i8> @llvm.vector.interleave2(<2 x i8> <i8 0, i8 2>, <2 x i8> <i8 1, i8 3>)
  ret <4 x i8> %r
}

; compare deinterleave2(<1, 3>) => agrees
; compare deinterleave2(<1, 2>) => differs: value
define <2 x i8> @src_deinterleave2(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave2(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2(<4 x i8> <i8 0, i8 1, i8 2, i8 3>)
  %r = extractvalue { <2 x i8>, <2 x i8> } %s, 1
  ret <2 x i8> %r
}

; compare interleave3(<0, 1, 2, 3, 4, 5>) => agrees
; compare interleave3(<0, 1, 2, 3, 4, 4>) => differs: value
define <6 x i8> @src_interleave3(<6 x i8> %want) {
  ret <6 x i8> %want
}
define <6 x i8> @tgt_interleave3(<6 x i8> %want) {
  %r = call <6 x i8> @llvm.vector.interleave3(<2 x i8> <i8 0, i8 3>, <2 x i8> <i8 1, i8 4>, <2 x i8> <i8 2, i8 5>)
  ret <6 x i8> %r
}

; compare deinterleave3(<2, 5>) => agrees
; compare deinterleave3(<2, 4>) => differs: value
define <2 x i8> @src_deinterleave3(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave3(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave3(<6 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5>)
  %r = extractvalue { <2 x i8>, <2 x i8>, <2 x i8> } %s, 2
  ret <2 x i8> %r
}

; compare interleave4(<0, 1, 2, 3, 4, 5, 6, 7>) => agrees
; compare interleave4(<0, 1, 2, 3, 4, 5, 6, 6>) => differs: value
define <8 x i8> @src_interleave4(<8 x i8> %want) {
  ret <8 x i8> %want
}
define <8 x i8> @tgt_interleave4(<8 x i8> %want) {
  %r = call <8 x i8> @llvm.vector.interleave4(<2 x i8> <i8 0, i8 4>, <2 x i8> <i8 1, i8 5>, <2 x i8> <i8 2, i8 6>, <2 x i8> <i8 3, i8 7>)
  ret <8 x i8> %r
}

; compare deinterleave4(<3, 7>) => agrees
; compare deinterleave4(<3, 6>) => differs: value
define <2 x i8> @src_deinterleave4(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave4(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave4(<8 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>)
  %r = extractvalue { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } %s, 3
  ret <2 x i8> %r
}

; compare interleave5(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9>) => agrees
; compare interleave5(<0, 1, 2, 3, 4, 5, 6, 7, 8, 8>) => differs: value
define <10 x i8> @src_interleave5(<10 x i8> %want) {
  ret <10 x i8> %want
}
define <10 x i8> @tgt_interleave5(<10 x i8> %want) {
  %r = call <10 x i8> @llvm.vector.interleave5(<2 x i8> <i8 0, i8 5>, <2 x i8> <i8 1, i8 6>, <2 x i8> <i8 2, i8 7>, <2 x i8> <i8 3, i8 8>, <2 x i8> <i8 4, i8 9>)
  ret <10 x i8> %r
}

; compare deinterleave5(<4, 9>) => agrees
; compare deinterleave5(<4, 8>) => differs: value
define <2 x i8> @src_deinterleave5(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave5(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave5(<10 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9>)
  %r = extractvalue { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } %s, 4
  ret <2 x i8> %r
}

; compare interleave6(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11>) => agrees
; compare interleave6(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10>) => differs: value
define <12 x i8> @src_interleave6(<12 x i8> %want) {
  ret <12 x i8> %want
}
define <12 x i8> @tgt_interleave6(<12 x i8> %want) {
  %r = call <12 x i8> @llvm.vector.interleave6(<2 x i8> <i8 0, i8 6>, <2 x i8> <i8 1, i8 7>, <2 x i8> <i8 2, i8 8>, <2 x i8> <i8 3, i8 9>, <2 x i8> <i8 4, i8 10>, <2 x i8> <i8 5, i8 11>)
  ret <12 x i8> %r
}

; compare deinterleave6(<5, 11>) => agrees
; compare deinterleave6(<5, 10>) => differs: value
define <2 x i8> @src_deinterleave6(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave6(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave6(<12 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11>)
  %r = extractvalue { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } %s, 5
  ret <2 x i8> %r
}

; compare interleave7(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13>) => agrees
; compare interleave7(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12>) => differs: value
define <14 x i8> @src_interleave7(<14 x i8> %want) {
  ret <14 x i8> %want
}
define <14 x i8> @tgt_interleave7(<14 x i8> %want) {
  %r = call <14 x i8> @llvm.vector.interleave7(<2 x i8> <i8 0, i8 7>, <2 x i8> <i8 1, i8 8>, <2 x i8> <i8 2, i8 9>, <2 x i8> <i8 3, i8 10>, <2 x i8> <i8 4, i8 11>, <2 x i8> <i8 5, i8 12>, <2 x i8> <i8 6, i8 13>)
  ret <14 x i8> %r
}

; compare deinterleave7(<6, 13>) => agrees
; compare deinterleave7(<6, 12>) => differs: value
define <2 x i8> @src_deinterleave7(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave7(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave7(<14 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13>)
  %r = extractvalue { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } %s, 6
  ret <2 x i8> %r
}

; compare interleave8(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>) => agrees
; compare interleave8(<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 14>) => differs: value
define <16 x i8> @src_interleave8(<16 x i8> %want) {
  ret <16 x i8> %want
}
define <16 x i8> @tgt_interleave8(<16 x i8> %want) {
  %r = call <16 x i8> @llvm.vector.interleave8(<2 x i8> <i8 0, i8 8>, <2 x i8> <i8 1, i8 9>, <2 x i8> <i8 2, i8 10>, <2 x i8> <i8 3, i8 11>, <2 x i8> <i8 4, i8 12>, <2 x i8> <i8 5, i8 13>, <2 x i8> <i8 6, i8 14>, <2 x i8> <i8 7, i8 15>)
  ret <16 x i8> %r
}

; compare deinterleave8(<7, 15>) => agrees
; compare deinterleave8(<7, 14>) => differs: value
define <2 x i8> @src_deinterleave8(<2 x i8> %want) {
  ret <2 x i8> %want
}
define <2 x i8> @tgt_deinterleave8(<2 x i8> %want) {
  %s = call { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave8(<16 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>)
  %r = extractvalue { <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8>, <2 x i8> } %s, 7
  ret <2 x i8> %r
}

; compare partial(40) => agrees
; compare partial(41) => differs: value
define i8 @src_partial(i8 %want) {
  ret i8 %want
}
define i8 @tgt_partial(i8 %want) {
  %p = call <2 x i8> @llvm.vector.partial.reduce.add(<2 x i8> <i8 10, i8 20>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>)
  %r = call i8 @llvm.vector.reduce.add(<2 x i8> %p)
  ret i8 %r
}

; compare partial_lane(14) => agrees on the choices tried
; compare partial_lane(15) => suspect
define i8 @src_partial_lane(i8 %want) {
  ret i8 %want
}
define i8 @tgt_partial_lane(i8 %want) {
  %p = call <2 x i8> @llvm.vector.partial.reduce.add(<2 x i8> <i8 10, i8 20>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>)
  %r = extractelement <2 x i8> %p, i32 0
  ret i8 %r
}

; compare partial_float(13.0) => agrees on the choices tried
; compare partial_float(14.0) => inconclusive
define float @src_partial_float(float %want) {
  ret float %want
}
define float @tgt_partial_float(float %want) {
  %p = call <2 x float> @llvm.vector.partial.reduce.fadd(<2 x float> <float 1.0, float 2.0>, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>)
  %r = call float @llvm.vector.reduce.fadd(float 0.0, <2 x float> %p)
  ret float %r
}

; run tgt_masked_udiv(<1, 0, 1, 0>, poison) => returned <4 x i8> <124, poison, 2, poison>
; compare masked_udiv(<1, 0, 1, 0>, <124, poison, 2, poison>) => agrees
; compare masked_udiv(<1, 0, 1, 0>, <124, poison, 3, poison>) => differs: value
; run tgt_masked_udiv(<1, 1, 1, 0>, poison) => undefined behaviour
define <4 x i8> @src_masked_udiv(<4 x i1> %m, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_masked_udiv(<4 x i1> %m, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.masked.udiv(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m)
  ret <4 x i8> %r
}

; run tgt_vp_udiv(<1, 0, 1, poison>, 3, poison) => returned <4 x i8> <124, poison, 2, poison>
; compare vp_udiv(<1, 0, 1, poison>, 3, <124, poison, 2, poison>) => agrees
; compare vp_udiv(<1, 0, 1, poison>, 3, <124, poison, 3, poison>) => differs: value
; run tgt_vp_udiv(<1, 0, 1, 1>, 4, poison) => undefined behaviour
define <4 x i8> @src_vp_udiv(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_vp_udiv(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vp.udiv(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; run tgt_masked_sdiv(<1, 0, 1, 0>, poison) => returned <4 x i8> <-3, poison, 2, poison>
; compare masked_sdiv(<1, 0, 1, 0>, <-3, poison, 2, poison>) => agrees
; compare masked_sdiv(<1, 0, 1, 0>, <-3, poison, 3, poison>) => differs: value
; run tgt_masked_sdiv(<1, 1, 1, 0>, poison) => undefined behaviour
define <4 x i8> @src_masked_sdiv(<4 x i1> %m, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_masked_sdiv(<4 x i1> %m, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.masked.sdiv(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m)
  ret <4 x i8> %r
}

; run tgt_vp_sdiv(<1, 0, 1, poison>, 3, poison) => returned <4 x i8> <-3, poison, 2, poison>
; compare vp_sdiv(<1, 0, 1, poison>, 3, <-3, poison, 2, poison>) => agrees
; compare vp_sdiv(<1, 0, 1, poison>, 3, <-3, poison, 3, poison>) => differs: value
; run tgt_vp_sdiv(<1, 0, 1, 1>, 4, poison) => undefined behaviour
define <4 x i8> @src_vp_sdiv(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_vp_sdiv(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vp.sdiv(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; run tgt_masked_urem(<1, 0, 1, 0>, poison) => returned <4 x i8> <1, poison, 1, poison>
; compare masked_urem(<1, 0, 1, 0>, <1, poison, 1, poison>) => agrees
; compare masked_urem(<1, 0, 1, 0>, <1, poison, 0, poison>) => differs: value
; run tgt_masked_urem(<1, 1, 1, 0>, poison) => undefined behaviour
define <4 x i8> @src_masked_urem(<4 x i1> %m, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_masked_urem(<4 x i1> %m, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.masked.urem(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m)
  ret <4 x i8> %r
}

; run tgt_vp_urem(<1, 0, 1, poison>, 3, poison) => returned <4 x i8> <1, poison, 1, poison>
; compare vp_urem(<1, 0, 1, poison>, 3, <1, poison, 1, poison>) => agrees
; compare vp_urem(<1, 0, 1, poison>, 3, <1, poison, 0, poison>) => differs: value
; run tgt_vp_urem(<1, 0, 1, 1>, 4, poison) => undefined behaviour
define <4 x i8> @src_vp_urem(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_vp_urem(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vp.urem(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; run tgt_masked_srem(<1, 0, 1, 0>, poison) => returned <4 x i8> <-1, poison, 1, poison>
; compare masked_srem(<1, 0, 1, 0>, <-1, poison, 1, poison>) => agrees
; compare masked_srem(<1, 0, 1, 0>, <-1, poison, 0, poison>) => differs: value
; run tgt_masked_srem(<1, 1, 1, 0>, poison) => undefined behaviour
define <4 x i8> @src_masked_srem(<4 x i1> %m, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_masked_srem(<4 x i1> %m, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.masked.srem(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m)
  ret <4 x i8> %r
}

; run tgt_vp_srem(<1, 0, 1, poison>, 3, poison) => returned <4 x i8> <-1, poison, 1, poison>
; compare vp_srem(<1, 0, 1, poison>, 3, <-1, poison, 1, poison>) => agrees
; compare vp_srem(<1, 0, 1, poison>, 3, <-1, poison, 0, poison>) => differs: value
; run tgt_vp_srem(<1, 0, 1, 1>, 4, poison) => undefined behaviour
define <4 x i8> @src_vp_srem(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_vp_srem(<4 x i1> %m, i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vp.srem(<4 x i8> <i8 -7, i8 1, i8 7, i8 1>, <4 x i8> <i8 2, i8 0, i8 3, i8 0>, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; run tgt_select(3, poison) => returned <4 x i8> <1, 6, 3, undef>
; compare select(3, <1, 6, 3, undef>) => agrees
; compare select(3, <1, 6, 2, undef>) => differs: value
; run tgt_select(5, poison) => undefined behaviour
define <4 x i8> @src_select(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_select(i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vp.select(<4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 %n)
  ret <4 x i8> %r
}

; compare merge(2, <1, 6, 7, 8>) => agrees
; compare merge(2, <1, 6, 7, 9>) => differs: value
; run tgt_merge(9, poison) => returned <4 x i8> <1, 6, 3, poison>
define <4 x i8> @src_merge(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_merge(i32 %n, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.vp.merge(<4 x i1> <i1 1, i1 0, i1 1, i1 poison>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 %n)
  ret <4 x i8> %r
}

; run tgt_splat(poison) => returned <4 x i8> <7, poison, 7, poison>
; compare splat(<7, poison, 7, poison>) => agrees
; compare splat(<7, poison, 6, poison>) => differs: value
define <4 x i8> @src_splat(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_splat(<4 x i8> %want) {
  %r = call <4 x i8> @llvm.experimental.vp.splat(i8 7, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 3)
  ret <4 x i8> %r
}

; run tgt_reverse(poison) => returned <4 x i8> <3, poison, 1, poison>
; compare reverse(<3, poison, 1, poison>) => agrees
; compare reverse(<3, poison, 0, poison>) => differs: value
define <4 x i8> @src_reverse(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_reverse(<4 x i8> %want) {
  %r = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 3)
  ret <4 x i8> %r
}

; run tgt_vp_splice(2, 3, poison) => returned <4 x i8> <2, poison, 6, undef>
; compare vp_splice(2, 3, <2, poison, 6, undef>) => agrees
; compare vp_splice(2, 3, <2, poison, 7, undef>) => differs: value
; run tgt_vp_splice(0, 3, poison) => undefined behaviour
define <4 x i8> @src_vp_splice(i32 %a, i32 %b, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_vp_splice(i32 %a, i32 %b, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 -1, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %a, i32 %b)
  ret <4 x i8> %r
}

; compare vp_splice_on(3, <2, 3, 5, 6>) => agrees
; compare vp_splice_on(3, <2, 3, 5, 7>) => differs: value
; run tgt_vp_splice_on(1, poison) => undefined behaviour
define <4 x i8> @src_vp_splice_on(i32 %a, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_vp_splice_on(i32 %a, <4 x i8> %want) {
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 1, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, i32 %a, i32 4)
  ret <4 x i8> %r
}

; compare reduce_add(3, 10) => agrees
; compare reduce_add(3, 11) => differs: value
; compare reduce_add(0, 6) => agrees
define i8 @src_reduce_add(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_add(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.add(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_mul(3, -126) => agrees
; compare reduce_mul(3, -125) => differs: value
; compare reduce_mul(0, 6) => agrees
define i8 @src_reduce_mul(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_mul(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.mul(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_and(3, 4) => agrees
; compare reduce_and(3, 5) => differs: value
; compare reduce_and(0, 6) => agrees
define i8 @src_reduce_and(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_and(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.and(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_or(3, -1) => agrees
; compare reduce_or(3, -2) => differs: value
; compare reduce_or(0, 6) => agrees
define i8 @src_reduce_or(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_or(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.or(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_xor(3, -4) => agrees
; compare reduce_xor(3, -3) => differs: value
; compare reduce_xor(0, 6) => agrees
define i8 @src_reduce_xor(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_xor(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.xor(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_smin(3, -3) => agrees
; compare reduce_smin(3, -4) => differs: value
; compare reduce_smin(0, 6) => agrees
define i8 @src_reduce_smin(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_smin(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.smin(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_smax(3, 7) => agrees
; compare reduce_smax(3, 6) => differs: value
; compare reduce_smax(0, 6) => agrees
define i8 @src_reduce_smax(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_smax(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.smax(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_umin(3, 6) => agrees
; compare reduce_umin(3, 7) => differs: value
; compare reduce_umin(0, 6) => agrees
define i8 @src_reduce_umin(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_umin(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.umin(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_umax(3, -3) => agrees
; compare reduce_umax(3, -4) => differs: value
; compare reduce_umax(0, 6) => agrees
define i8 @src_reduce_umax(i32 %n, i8 %want) {
  ret i8 %want
}
define i8 @tgt_reduce_umax(i32 %n, i8 %want) {
  %r = call i8 @llvm.vp.reduce.umax(i8 6, <4 x i8> <i8 7, i8 poison, i8 -3, i8 poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret i8 %r
}

; compare reduce_fadd(3, 10.0) => agrees
; compare reduce_fadd(3, 11.0) => differs: value
; compare reduce_fadd(0, 6.0) => agrees
define float @src_reduce_fadd(i32 %n, float %want) {
  ret float %want
}
define float @tgt_reduce_fadd(i32 %n, float %want) {
  %r = call float @llvm.vp.reduce.fadd(float 6.0, <4 x float> <float 7.0, float poison, float -3.0, float poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret float %r
}

; compare reduce_fmul(3, -126.0) => agrees
; compare reduce_fmul(3, -125.0) => differs: value
; compare reduce_fmul(0, 6.0) => agrees
define float @src_reduce_fmul(i32 %n, float %want) {
  ret float %want
}
define float @tgt_reduce_fmul(i32 %n, float %want) {
  %r = call float @llvm.vp.reduce.fmul(float 6.0, <4 x float> <float 7.0, float poison, float -3.0, float poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret float %r
}

; compare reduce_fmin(3, -3.0) => agrees
; compare reduce_fmin(3, -2.0) => differs: value
; compare reduce_fmin(0, 6.0) => agrees
define float @src_reduce_fmin(i32 %n, float %want) {
  ret float %want
}
define float @tgt_reduce_fmin(i32 %n, float %want) {
  %r = call float @llvm.vp.reduce.fmin(float 6.0, <4 x float> <float 7.0, float poison, float -3.0, float poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret float %r
}

; compare reduce_fmax(3, 7.0) => agrees
; compare reduce_fmax(3, 8.0) => differs: value
; compare reduce_fmax(0, 6.0) => agrees
define float @src_reduce_fmax(i32 %n, float %want) {
  ret float %want
}
define float @tgt_reduce_fmax(i32 %n, float %want) {
  %r = call float @llvm.vp.reduce.fmax(float 6.0, <4 x float> <float 7.0, float poison, float -3.0, float poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret float %r
}

; compare reduce_fminimum(3, -3.0) => agrees
; compare reduce_fminimum(3, -2.0) => differs: value
; compare reduce_fminimum(0, 6.0) => agrees
define float @src_reduce_fminimum(i32 %n, float %want) {
  ret float %want
}
define float @tgt_reduce_fminimum(i32 %n, float %want) {
  %r = call float @llvm.vp.reduce.fminimum(float 6.0, <4 x float> <float 7.0, float poison, float -3.0, float poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret float %r
}

; compare reduce_fmaximum(3, 7.0) => agrees
; compare reduce_fmaximum(3, 8.0) => differs: value
; compare reduce_fmaximum(0, 6.0) => agrees
define float @src_reduce_fmaximum(i32 %n, float %want) {
  ret float %want
}
define float @tgt_reduce_fmaximum(i32 %n, float %want) {
  %r = call float @llvm.vp.reduce.fmaximum(float 6.0, <4 x float> <float 7.0, float poison, float -3.0, float poison>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret float %r
}

; run tgt_load(5, 3, poison) => returned <4 x i8> <15, poison, 17, poison>
; compare load(5, 3, <15, poison, 17, poison>) => agrees
; compare load(5, 3, <15, poison, 16, poison>) => differs: value
; run tgt_load(5, 4, poison) => undefined behaviour
; run tgt_load(0, 5, poison) => undefined behaviour
; run tgt_load(0, poison, poison) => not modelled
define <4 x i8> @src_load(i64 %at, i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_load(i64 %at, i32 %n, <4 x i8> %want) {
  %p = getelementptr i8, ptr @bytes, i64 %at
  %r = call <4 x i8> @llvm.vp.load(ptr align 1 %p, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret <4 x i8> %r
}

; compare load_aligned(4, <14, 15, 16, 17>) => agrees
; compare load_aligned(4, <14, 15, 16, 16>) => differs: value
; run tgt_load_aligned(1, poison) => undefined behaviour
define <4 x i8> @src_load_aligned(i64 %at, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_load_aligned(i64 %at, <4 x i8> %want) {
  %p = getelementptr i8, ptr @bytes, i64 %at
  %r = call <4 x i8> @llvm.vp.load(ptr %p, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, i32 4)
  ret <4 x i8> %r
}

; run tgt_gather(3, poison) => returned <4 x i8> <17, poison, 12, poison>
; compare gather(3, <17, poison, 12, poison>) => agrees
; compare gather(3, <17, poison, 13, poison>) => differs: value
; run tgt_gather(4, poison) => undefined behaviour
define <4 x i8> @src_gather(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_gather(i32 %n, <4 x i8> %want) {
  %p = getelementptr i8, ptr @bytes, <4 x i64> <i64 7, i64 99, i64 2, i64 99>
  %r = call <4 x i8> @llvm.vp.gather(<4 x ptr> %p, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret <4 x i8> %r
}

; run tgt_strided(7, 3, poison) => returned <4 x i8> <17, poison, 11, poison>
; compare strided(7, 3, <17, poison, 11, poison>) => agrees
; compare strided(7, 3, <17, poison, 10, poison>) => differs: value
; run tgt_strided(7, 4, poison) => undefined behaviour
define <4 x i8> @src_strided(i64 %at, i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_strided(i64 %at, i32 %n, <4 x i8> %want) {
  %p = getelementptr i8, ptr @bytes, i64 %at
  %r = call <4 x i8> @llvm.experimental.vp.strided.load(ptr %p, i8 -3, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  ret <4 x i8> %r
}

; compare expand(5, <15, 2, 16, 17>) => agrees
; compare expand(5, <15, 2, 16, 16>) => differs: value
; run tgt_expand(6, poison) => undefined behaviour
define <4 x i8> @src_expand(i64 %at, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_expand(i64 %at, <4 x i8> %want) {
  %p = getelementptr i8, ptr @bytes, i64 %at
  %r = call <4 x i8> @llvm.masked.expandload(ptr %p, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>)
  ret <4 x i8> %r
}

; run first(6) => returned <4 x i8> <16, 17, poison, poison>
; run first(8) => undefined behaviour
define <4 x i8> @first(i64 %at) {
  %p = getelementptr i8, ptr @bytes, i64 %at
  %s = call { <4 x i8>, i32 } @llvm.vp.load.ff(ptr align 1 %p, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, i32 4)
  %r = extractvalue { <4 x i8>, i32 } %s, 0
  ret <4 x i8> %r
}
; Only the first lane is sure to be read.
; compare first(0, 10) => agrees on the choices tried
; compare first(1, 11) => differs: poison
define i8 @src_first(i32 %lane, i8 %want) {
  ret i8 %want
}
define i8 @tgt_first(i32 %lane, i8 %want) {
  %s = call { <4 x i8>, i32 } @llvm.vp.load.ff(ptr align 1 @bytes, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, i32 4)
  %v = extractvalue { <4 x i8>, i32 } %s, 0
  %r = extractelement <4 x i8> %v, i32 %lane
  ret i8 %r
}

; compare store(<1, 6, 3, 8>) => agrees
; compare store(<1, 6, 3, 9>) => differs: value
define <4 x i8> @src_store(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_store(<4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  call void @llvm.vp.store(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %o, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 3)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare scatter(3, <5, 3, 7, 8>) => agrees
; compare scatter(3, <5, 3, 7, 9>) => differs: value
; run tgt_scatter(4, poison) => undefined behaviour
define <4 x i8> @src_scatter(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_scatter(i32 %n, <4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  %p = getelementptr i8, ptr %o, <4 x i64> <i64 1, i64 0, i64 1, i64 99>
  call void @llvm.vp.scatter(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x ptr> %p, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %n)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare strided_store(2, <1, 6, 7, 2>) => agrees
; compare strided_store(2, <1, 6, 7, 3>) => differs: value
; run tgt_strided_store(3, poison) => undefined behaviour
define <4 x i8> @src_strided_store(i32 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_strided_store(i32 %n, <4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  call void @llvm.experimental.vp.strided.store(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %o, i64 3, <4 x i1> <i1 1, i1 1, i1 1, i1 1>, i32 %n)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare compress_store(<1, 3, 4, 8>) => agrees
; compare compress_store(<1, 3, 4, 9>) => differs: value
define <4 x i8> @src_compress_store(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_compress_store(<4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  call void @llvm.masked.compressstore(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %o, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare histogram_add(<5, 12, 7, 11>) => agrees
; compare histogram_add(<5, 12, 7, 10>) => differs: value
define <4 x i8> @src_histogram_add(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_histogram_add(<4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  %p = getelementptr i8, ptr %o, <4 x i64> <i64 1, i64 99, i64 1, i64 3>
  call void @llvm.experimental.vector.histogram.add(<4 x ptr> %p, i8 3, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare histogram_uadd_sat(<5, -1, 7, -120>) => agrees
; compare histogram_uadd_sat(<5, -1, 7, -119>) => differs: value
define <4 x i8> @src_histogram_uadd_sat(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_histogram_uadd_sat(<4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  %p = getelementptr i8, ptr %o, <4 x i64> <i64 1, i64 99, i64 1, i64 3>
  call void @llvm.experimental.vector.histogram.uadd.sat(<4 x ptr> %p, i8 -128, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare histogram_umin(<5, 6, 7, 7>) => agrees
; compare histogram_umin(<5, 6, 7, 6>) => differs: value
define <4 x i8> @src_histogram_umin(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_histogram_umin(<4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  %p = getelementptr i8, ptr %o, <4 x i64> <i64 1, i64 99, i64 1, i64 3>
  call void @llvm.experimental.vector.histogram.umin(<4 x ptr> %p, i8 7, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare histogram_umax(<5, 7, 7, 8>) => agrees
; compare histogram_umax(<5, 7, 7, 9>) => differs: value
define <4 x i8> @src_histogram_umax(<4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_histogram_umax(<4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  %p = getelementptr i8, ptr %o, <4 x i64> <i64 1, i64 99, i64 1, i64 3>
  call void @llvm.experimental.vector.histogram.umax(<4 x ptr> %p, i8 7, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}

; compare pattern(2, <1, 2, 1, 2>) => agrees
; compare pattern(2, <1, 2, 1, 3>) => differs: value
; compare pattern(0, <5, 6, 7, 8>) => agrees
; run tgt_pattern(3, poison) => undefined behaviour
define <4 x i8> @src_pattern(i64 %n, <4 x i8> %want) {
  ret <4 x i8> %want
}
define <4 x i8> @tgt_pattern(i64 %n, <4 x i8> %want) {
  %o = alloca <4 x i8>, align 4
  store <4 x i8> <i8 5, i8 6, i8 7, i8 8>, ptr %o
  call void @llvm.experimental.memset.pattern(ptr %o, i16 513, i64 %n, i1 false)
  %r = load <4 x i8>, ptr %o
  ret <4 x i8> %r
}
