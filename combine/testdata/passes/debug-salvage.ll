; passes: dce

define i8 @casts(i8 %x, ptr %p, float %f) !dbg !5 {
  %wide = sext i8 %x to i64
    #dbg_value(i64 %wide, !6, !DIExpression(), !7)
  %half = zext i8 %x to i32
    #dbg_value(i32 %half, !6, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !7)
  %chained = add i32 %half, 5
    #dbg_value(i32 %chained, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !7)
    #dbg_value(!DIArgList(i8 %x, i64 %wide), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  %field = getelementptr { i32, i32 }, ptr %p, i64 1, i32 1
  %address = ptrtoint ptr %field to i64
    #dbg_value(i64 %address, !6, !DIExpression(), !7)
  %lost = fpext float %f to double
    #dbg_value(double %lost, !6, !DIExpression(), !7)
  ret i8 %x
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
