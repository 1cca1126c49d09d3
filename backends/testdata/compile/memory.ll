; Every function here must be "tested" on every target.

%record = type { i8, i64, [3 x i24], <5 x i3>, ptr }

@table = global [4 x i32] [i32 1, i32 -2, i32 3, i32 -4]
@record = constant %record { i8 7, i64 -9, [3 x i24] [i24 1, i24 -1, i24 65536], <5 x i3> <i3 1, i3 2, i3 3, i3 4, i3 5>, ptr getelementptr (i32, ptr @table, i32 3) }
@second = alias i32, getelementptr (i32, ptr @table, i32 1)
@text = global [40 x i8] c"the quick brown fox jumps over a lazy do"
@cells = global [4 x i8] c"abcd", align 4
@far = global [70000 x i8] zeroinitializer

define i64 @initializers(i1 %which) {
  %r = load %record, ptr @record
  %wide = extractvalue %record %r, 1
  %odd = extractvalue %record %r, 2, 2
  %lanes = extractvalue %record %r, 3
  %pointer = extractvalue %record %r, 4
  %from = select i1 %which, ptr %pointer, ptr @second
  %word = load i32, ptr %from
  %bits = bitcast <5 x i3> %lanes to i15
  %a = zext i24 %odd to i64
  %b = zext i15 %bits to i64
  %c = sext i32 %word to i64
  %ab = xor i64 %a, %b
  %abc = add i64 %ab, %c
  %all = mul i64 %abc, %wide
  ret i64 %all
}

define i104 @unaligned(i104 %x, i4 %skip) {
  %index = zext i4 %skip to i32
  %at = getelementptr i8, ptr @text, i32 %index
  store i104 %x, ptr %at, align 1
  %next = getelementptr i8, ptr %at, i32 3
  %r = load i104, ptr %next, align 1
  ret i104 %r
}

define void @overlapping(i4 %to, i4 %from, i4 %size, i8 %fill) {
  %t = zext i4 %to to i32
  %f = zext i4 %from to i32
  %n = zext i4 %size to i32
  %dst = getelementptr i8, ptr @text, i32 %t
  %src = getelementptr i8, ptr @text, i32 %f
  call void @llvm.memmove.p0.p0.i32(ptr %dst, ptr %src, i32 %n, i1 false)
  call void @llvm.memmove.p0.p0.i32(ptr %src, ptr %dst, i32 16, i1 false)
  call void @llvm.memset.p0.i32(ptr %dst, i8 %fill, i32 3, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr @table, ptr %src, i32 15, i1 false)
  ret void
}

define i8 @subword_atomics(i2 %cell, i8 %x) {
  %index = zext i2 %cell to i32
  %at = getelementptr i8, ptr @cells, i32 %index
  %a = atomicrmw nand ptr %at, i8 %x seq_cst
  %b = atomicrmw udec_wrap ptr %at, i8 %x monotonic
  %c = atomicrmw min ptr %at, i8 %a acquire
  fence seq_cst
  %pair = cmpxchg ptr %at, i8 %c, i8 %b seq_cst seq_cst
  %old = extractvalue { i8, i1 } %pair, 0
  ret i8 %old
}

define internal void @edges(ptr %middle, i8 %x) {
  %a = getelementptr i8, ptr %middle, i32 32767
  %b = getelementptr i8, ptr %middle, i32 32768
  %c = getelementptr i8, ptr %middle, i32 -32768
  %d = getelementptr i8, ptr %middle, i32 -32769
  store i8 %x, ptr %a
  store i8 1, ptr %b
  store i8 2, ptr %c
  store i8 %x, ptr %d
  ret void
}

define void @offsets_at_the_edge_of_the_field(i8 %x) {
  call void @edges(ptr getelementptr (i8, ptr @far, i32 35000), i8 %x)
  ret void
}

define i1 @over_aligned() {
  %slot = alloca i8, align 64
  %address = ptrtoint ptr %slot to i6
  %r = icmp eq i6 %address, 0
  ret i1 %r
}

define <4 x i16> @masked(<4 x i1> %mask, <4 x i16> %x) {
  %r = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr align 1 @text, <4 x i1> %mask, <4 x i16> %x)
  call void @llvm.masked.store.v4i16.p0(<4 x i16> %x, ptr align 1 @table, <4 x i1> %mask)
  ret <4 x i16> %r
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare <4 x i16> @llvm.masked.load.v4i16.p0(ptr, <4 x i1>, <4 x i16>)
declare void @llvm.masked.store.v4i16.p0(<4 x i16>, ptr, <4 x i1>)
