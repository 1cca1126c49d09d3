declare i32 @personality(...)
declare <vscale x 4 x i32> @outside(<vscale x 4 x i32>)

define <vscale x 4 x i32> @lanes(<vscale x 4 x i32> %x, <vscale x 4 x i1> %on, ptr %p) {
  %step = call <vscale x 4 x i32> @llvm.stepvector.nxv4i32()
  %sum = add <vscale x 4 x i32> %x, %step
  %r = select <vscale x 4 x i1> %on, <vscale x 4 x i32> %sum, <vscale x 4 x i32> %x
  ret <vscale x 4 x i32> %r
}

define i64 @length() {
  %n = call i64 @llvm.vscale.i64()
  %few = and i64 %n, 3
  ret i64 %few
}

; The frame's size depends on vscale, and so does its unwind table.
define internal <vscale x 4 x i32> @spilling(<vscale x 4 x i32> %x) noinline {
  %slot = alloca <vscale x 4 x i32>
  store volatile <vscale x 4 x i32> %x, ptr %slot
  %r = call <vscale x 4 x i32> @outside(<vscale x 4 x i32> %x)
  %s = add <vscale x 4 x i32> %r, %x
  ret <vscale x 4 x i32> %s
}

define <vscale x 4 x i32> @catching(<vscale x 4 x i32> %x) personality ptr @personality {
  %r = invoke <vscale x 4 x i32> @spilling(<vscale x 4 x i32> %x) to label %fine unwind label %caught
fine:
  ret <vscale x 4 x i32> %r
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  ret <vscale x 4 x i32> %x
}
