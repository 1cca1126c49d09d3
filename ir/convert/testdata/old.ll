; What release 13 writes, and later ones no longer read.
@g = global i8 0
@lost = global i64 udiv (i64 ptrtoint (i8* @g to i64), i64 3)

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare <2 x i8> @llvm.masked.load.v2i8.p0v2i8(<2 x i8>*, i32, <2 x i1>, <2 x i8>)
declare i8* @llvm.ptrmask.p0i8.i32(i8*, i32)

define i64 @f(i1 %c, <2 x i8>* %p) {
entry:
  %a = alloca i32
  %bytes = bitcast i32* %a to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0v2i8(<2 x i8>* %p, i32 2, <2 x i1> zeroinitializer, <2 x i8> undef)
  %low = call i8* @llvm.ptrmask.p0i8.i32(i8* %bytes, i32 -4)
  call void asm "", "=*m"(i32* %a)
  br i1 %c, label %done, label %done
done:
  %r = phi i64 [ zext (i8 ptrtoint (i8* @g to i8) to i64), %entry ], [ zext (i8 ptrtoint (i8* @g to i8) to i64), %entry ]
  ret i64 %r
}

define i64* @usesLost() {
  ret i64* @lost
}
