source_filename = "opaque.c"
target datalayout = "e-p1:32:32-i64:64"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%pair = type { i32, %0 }
%0 = type <{ i8, [2 x half] }>
%"odd name" = type opaque
$group = comdat any

@0 = private unnamed_addr constant [3 x i8] c"a\0A\00", align 1
@table = thread_local(initialexec) global { ptr, ptr } { ptr @later, ptr blockaddress(@flow, %done) }, section ".data", comdat($group), !note !0
@later = external global i128
@far = addrspace(1) global i64 add (i64 ptrtoint (ptr getelementptr inbounds (i8, ptr @later, i64 4) to i64), i64 -1)
@floats = global { half, bfloat, float, float, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x36A0000000000000, float 0x7FF4000000000000, double -2.500000e-01, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }
@wide = global i100 -633825300114114700748351602688
@other = weak alias i8, ptr @0
@picked = ifunc void (), ptr @resolver

declare range(i8 0, 4) i8 @attributes(ptr byval(%pair) align 8, ptr captures(address, ret: provenance) initializes((0, 4), (8, 12)), float nofpclass(nan ninf)) memory(read, argmem: readwrite) uwtable(sync)
declare i32 @personality(...)

define ptr @resolver() #0 {
  ret ptr null
}

define <2 x i8> @compute(<2 x i8> %v, float %0) {
  %2 = add nuw nsw <2 x i8> %v, splat (i8 1)
  %"a b" = shufflevector <2 x i8> %2, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  %3 = fadd fast float %0, 1.000000e+00
  %4 = fcmp nnan olt float %3, %0
  %5 = select i1 %4, <2 x i8> %"a b", <2 x i8> <i8 undef, i8 -1>
  %6 = insertvalue %pair zeroinitializer, i8 1, 1, 0
  ret <2 x i8> %5
}

define void @memory(ptr %p) {
  %slot = alloca i32, i64 2, align 4
  %x = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !1
  %y = cmpxchg weak ptr %slot, i32 %x, i32 0 acq_rel monotonic, align 4
  %z = atomicrmw umax ptr %p, i32 1 seq_cst
  fence release
  %r = tail call i32 asm sideeffect "mov $1, $0", "=r,r"(i32 %z) nounwind [ "deopt"(i32 %x) ]
  ret void
}

define i32 @flow(i32 %n) personality ptr @personality {
entry:
  switch i32 %n, label %loop [
    i32 1, label %done
  ]

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = invoke i32 @flow(i32 %i) to label %loop unwind label %pad

pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e

done:
  ret i32 %n
  uselistorder i32 %n, { 1, 0 }
}

define void @funclets() personality ptr @personality {
  invoke void @picked() to label %1 unwind label %2

1:
  ret void

2:
  %3 = catchswitch within none [label %4] unwind to caller

4:
  %5 = catchpad within %3 [ptr null]
  catchret from %5 to label %1
}

define void @debug(i32 %x) !dbg !2 {
    #dbg_value(!DIArgList(i32 %x, i32 1), !3, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !4)
  ret void, !dbg !4
}

attributes #0 = { noinline alignstack=16 "key"="value" "flag" }

!llvm.dbg.cu = !{!5}
!llvm.module.flags = !{!6}
!0 = distinct !{!0, null, !"text", ptr @later}
!1 = !{i32 0, i32 9}
!2 = distinct !DISubprogram(name: "debug", flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !5)
!3 = !DILocalVariable(name: "x", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
!5 = distinct !DICompileUnit(language: DW_LANG_C99, file: !7)
!6 = !{i32 2, !"Debug Info Version", i32 3}
!7 = !DIFile(filename: "opaque.c", directory: "")
^0 = flags: 1
