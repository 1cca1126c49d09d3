; report: https://github.com/llvm/llvm-project/issues/199782
; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22
; right-in: 13 14 15 16 23
; witness: f(<0.0, 0.0>, <NaN, 0.0>) must give a NaN; the compiled code gives poison
; fault: A lane is taken from another multiplication of the same values, which has an nnan that this one lacks.
; found-by: mutants of LLVM's tests

declare void @use(<2 x float>)

define float @f(<2 x float> %p, <2 x float> %q) {
  %x = fsub <2 x float> <float 0.0, float 1.0>, %p
  %y = fsub <2 x float> <float 3.0, float 2.0>, %q
  %first = shufflevector <2 x float> %x, <2 x float> poison, <2 x i32> zeroinitializer
  %promised = fmul nnan <2 x float> %y, %first
  %plain = fmul <2 x float> %x, %y
  %lane = extractelement <2 x float> %plain, i32 0
  call void @use(<2 x float> %promised)
  ret float %lane
}
