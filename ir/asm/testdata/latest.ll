target datalayout = "e-p1:32:32"

@floats = global { half, bfloat, float, double, x86_fp80, fp128 } { half 1.000000e+00, bfloat f0x3EAB, float -inf, double +qnan, x86_fp80 f0x3FFF8000000000000000, fp128 f0x3FFF0000000000000000000000000001 }
@signalling = global float f0x7FA00000
@bytes = global <2 x b8> <b8 1, b8 -1>

declare void @consume(ptr dead_on_return(8), ptr dead_on_return) denormal_fpenv(preservesign|ieee, float: dynamic)

define b32 @copy(ptr %p, i32 %n) prefalign(16) {
  %at = getelementptr [4 x i8], ptr %p, i32 %n
  %v = load b32, ptr %at, align 4
  ret b32 %v
}

define float @convert(i32 %x, ptr %p) {
  %f = sitofp nnan i32 %x to float
  %old = atomicrmw fmaximumnum ptr %p, float %f monotonic, align 4
  %g = load float, ptr %p, align 4, !nofpclass !0
  ret float %g
}

!0 = !{i32 3}
