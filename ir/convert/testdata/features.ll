; Newer flags, attributes and constants are dropped or respelled; what is missing costs those who reach it.
declare range(i8 0, 2) i8 @reads(ptr captures(none), float nofpclass(nan)) memory(argmem: read)
declare void @errno() memory(errnomem: write)

define <2 x i8> @flags(<2 x i8> %v, ptr %p) {
  %a = or disjoint <2 x i8> %v, splat (i8 1)
  %b = trunc nuw <2 x i8> %a to <2 x i4>
  %c = icmp samesign ult <2 x i4> %b, zeroinitializer
  %q = getelementptr inbounds nuw i8, ptr %p, i64 1
  %n = ptrtoaddr ptr %q to i64
  %r = call <2 x i8> @llvm.vector.reverse(<2 x i8> %a)
  ret <2 x i8> %r
}

define i8 @compares(i8 %x) {
  %r = call i8 @llvm.ucmp(i8 %x, i8 1)
  ret i8 %r
}

@table = global ptr @compares

define ptr @reaches() {
  ret ptr @table
}

define void @debug(i8 %x) !dbg !1 {
    #dbg_value(i8 %x, !DILocalVariable(name: "x", scope: !1), !DIExpression(), !DILocation(scope: !1, atomGroup: 1, atomRank: 1))
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: ""))
!1 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !0, keyInstructions: true)
!2 = !{i32 2, !"Debug Info Version", i32 3}
