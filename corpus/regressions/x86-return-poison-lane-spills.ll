; stage: llc
; args: -mtriple=x86_64-linux-gnu -O2
; wrong-in: 15 16 19 22 23
; right-in: 13 14
; witness: lane 2 of f(<0.0, inf, 0.0>) must be 0; the compiled code gives 262143
; fault: A vector of odd lanes is returned packed in memory, and a poison lane's upper bits spill into the next.
; tracker: no report was found
; found-by: a campaign

define <3 x i87> @f(<3 x half> %x) {
  %wide = fptosi <3 x half> %x to <3 x i88>
  %positive = call <3 x i88> @llvm.smax.v3i88(<3 x i88> %wide, <3 x i88> zeroinitializer)
  %r = trunc nuw <3 x i88> %positive to <3 x i87>
  ret <3 x i87> %r
}

declare <3 x i88> @llvm.smax.v3i88(<3 x i88>, <3 x i88>)
