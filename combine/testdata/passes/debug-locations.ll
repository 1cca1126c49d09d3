; passes: inline,mem2reg,loop-rotate

define internal i64 @count(i64 %n) !dbg !5 {
entry:
  %v = alloca i64
    #dbg_declare(ptr %v, !6, !DIExpression(), !7)
  store i64 0, ptr %v, !dbg !7
  br label %head, !dbg !7
head:
  %i = load i64, ptr %v, !dbg !8
  %go = icmp ult i64 %i, %n, !dbg !8
  br i1 %go, label %body, label %exit, !dbg !8
body:
  %next = add i64 %i, 1, !dbg !9
  store i64 %next, ptr %v, !dbg !9
  br label %head, !dbg !9, !llvm.loop !10
exit:
  ret i64 %i, !dbg !9
}

define i64 @caller(i3 %x) !dbg !11 {
entry:
  %n = zext i3 %x to i64, !dbg !12
  %r = call i64 @count(i64 %n), !dbg !12
  ret i64 %r, !dbg !12
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!5 = distinct !DISubprogram(name: "f", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "v", scope: !5, type: !4)
!7 = !DILocation(line: 1, scope: !5)
!8 = !DILocation(line: 2, scope: !5)
!9 = !DILocation(line: 3, scope: !5)
!10 = distinct !{!10, !8}
!11 = distinct !DISubprogram(name: "caller", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = !DILocation(line: 9, scope: !11)
