; report: https://github.com/llvm/llvm-project/issues/199782
; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22
; right-in: 13 14 15 16
; witness: f(<1.0, 0.0>, <inf, 0.0>) must pass <inf, inf>; the compiled code passes poison
; fault: A product of two splats becomes a splat of an existing product, which has ninf.

define <2 x half> @f(<2 x half> %a, <2 x half> %b) {
  %splat.a = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> zeroinitializer
  %splat.b = shufflevector <2 x half> %b, <2 x half> poison, <2 x i32> zeroinitializer
  %finite = fmul ninf <2 x half> %splat.a, %b
  %any = fmul <2 x half> %splat.a, %splat.b
  call void @use(<2 x half> %any)
  ret <2 x half> %finite
}

declare void @use(<2 x half>)
