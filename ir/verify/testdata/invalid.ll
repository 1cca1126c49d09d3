; Each paragraph is a module. The comment in it marks the line of the error and gives its cause.

define i8 @f() {
  ret i16 0 ; error: the function returns i8
}

define float @f(float %x) {
  %y = add float %x, %x ; error: add needs integers
  ret float %y
}

define i8 @f(i8 %x) {
  %y = zext i8 %x to i8 ; error: zext cannot convert i8 to i8
  ret i8 %y
}

define i8 @f(i1 %c) {
  %y = select nnan i1 %c, i8 1, i8 2 ; error: fast-math flags need
  ret i8 %y
}

define i8 @f() {
  %x = add i8 %x, 1 ; error: %x is not defined on every path
  ret i8 %x
}

define i8 @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i8 1, 1
  br label %b
b:
  ret i8 %x ; error: %x is not defined on every path
}

define i8 @f() personality ptr null {
  %x = invoke i8 @f() to label %ok unwind label %pad
ok:
  ret i8 %x
pad:
  %e = landingpad i8 cleanup
  ret i8 %x ; error: %x is not defined on every path
}

define i8 @f(i1 %c) {
entry:
  br i1 %c, label %a, label %a
a:
  %x = phi i8 [ 0, %entry ] ; error: lacks an entry for %entry
  ret i8 %x
}

define i8 @f(i1 %c) {
entry:
  br i1 %c, label %a, label %a
a:
  %x = phi i8 [ 0, %entry ], [ 1, %entry ] ; error: two values for %entry
  ret i8 %x
}

define void @f() {
entry:
  br label %entry ; error: leads to the entry block
}

define void @f(i8 %x) {
  switch i8 %x, label %a [ i8 -1, label %a i8 255, label %a ] ; error: two cases are equal
a:
  ret void
}

define void @f() {
  invoke void @f() to label %a unwind label %a ; error: must start with a pad
a:
  ret void
}

define <2 x i8> @f(<2 x i8> %v) {
  %w = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 4> ; error: a lane that the operands lack
  ret <2 x i8> %w
}

%t = type opaque
define void @f() {
  %p = alloca [2 x %t] ; error: has no size
  ret void
}

define i24 @f(ptr %p) {
  %x = load atomic i24, ptr %p monotonic, align 4 ; error: power of two bytes
  ret i24 %x
}

define void @f(ptr %p) {
  store atomic i8 0, ptr %p acquire, align 1 ; error: cannot have that ordering
  ret void
}

define void @f() {
  call void (i8) @f() ; error: 0 arguments do not fit
  ret void
}

define i8 @f() {
  %x = musttail call i8 @f() ; error: must be returned at once
  %y = add i8 %x, 1
  ret i8 %y
}

define i8 @f(i8 %x, i1 %poison) {
  %y = call i8 @llvm.abs.i8(i8 %x, i1 %poison) ; error: must be a number
  ret i8 %y
}

define i8 @f(i8 %x) {
  %y = call i8 @llvm.bswap.i8(i8 %x) ; error: llvm.bswap cannot have the signature
  ret i8 %y
}

define i8 @f(i8 %x) {
  %y = call i8 @llvm.smax.i8(i8 %x) ; error: llvm.smax has other parameters
  ret i8 %y
}

define <2 x i8> @f(<4 x i8> %v) {
  %w = call <2 x i8> @llvm.vector.extract(<4 x i8> %v, i64 4) ; error: overruns the vector
  ret <2 x i8> %w
}

declare void @f(i8 nonnull) ; error: nonnull does not apply to i8

declare void @f(i8 range(i16 0, 1)) ; error: range has an invalid argument

declare void @f(i8 signext zeroext) ; error: exclude each other

define i8 @f(ptr %p) {
  %x = load i8, ptr %p, !range !{i16 0, i16 1} ; error: must be integers of type i8
  ret i8 %x
}

@a = alias i8, ptr @b ; error: form a cycle
@b = alias i8, ptr @a

@g = global i8 trunc (i4 1 to i8) ; error: trunc cannot convert
