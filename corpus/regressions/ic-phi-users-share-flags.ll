; stage: opt
; args: -passes=instcombine
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(true, inf) must give false; the compiled code gives poison
; fault: Two users of a phi that differ only in their flags are folded into it as one, which has the flags.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests

define i1 @f(i1 %c, float %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi float [ %x, %then ], [ 0.0, %entry ]
  %finite = fcmp ninf oeq float %v, 2.0
  %plain = fcmp oeq float %v, 2.0
  call void @observe(i1 %finite)
  ret i1 %plain
}
declare void @observe(i1)
