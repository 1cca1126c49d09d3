define i6 @f(i6 %x, i6 %y) {
  %r = call i6 @llvm.fshl.i6(i6 %x, i6 %y, i6 7)
  ret i6 %r
}

declare i6 @llvm.fshl.i6(i6, i6, i6)
