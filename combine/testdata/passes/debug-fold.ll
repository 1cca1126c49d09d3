; passes: instcombine

define i64 @two_casts(i8 %x) !dbg !5 {
  %middle = sext i8 %x to i32
    #dbg_value(i32 %middle, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !7)
  %wide = sext i32 %middle to i64
    #dbg_value(i64 %wide, !6, !DIExpression(), !7)
  ret i64 %wide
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
