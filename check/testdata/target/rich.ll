; Every target but BPF compiles these.

declare double @mixed(float, i32, double, i64, float, i8 signext, double, i64, i32, double)
declare i32 @report(i32, ...)
declare void @by_value(i32, ptr byval([22 x i8]) align 4, i64)
declare { i64, <3 x i16> } @odd(<5 x i7>, i96, half)

define double @on_the_stack(i32 %a, i64 %b, float %c, double %d, i8 %e, i64 %f, i32 %g, i16 signext %h, i64 %i, double %j, float %k) {
  %x = add i64 %b, %f
  %y = xor i64 %x, %i
  %wh = sext i16 %h to i32
  %z = sub i32 %g, %wh
  %r = call double @mixed(float %k, i32 %a, double %j, i64 %y, float %c, i8 signext %e, double %d, i64 %b, i32 %z, double %d)
  ret double %r
}

define float @floats_first(float %a, double %b, float %c) {
  %n = fptrunc double %b to float
  %s = fsub float %a, %n
  %r = frem float %s, %c
  ret float %r
}

define i32 @variadic_call(i32 %a, double %b, i64 %c) {
  %r = call i32 (i32, ...) @report(i32 %a, double %b, i32 %a, i64 %c, double %b, i64 %c, i64 %c, i64 %c, i32 %a, double %b)
  ret i32 %r
}

define double @variadic_callee(double %a, ...) {
  %r = fneg double %a
  ret double %r
}

define i16 @copied(i32 %a, ptr byval([22 x i8]) align 4 %s, i64 %b) {
  call void @by_value(i32 %a, ptr byval([22 x i8]) align 4 %s, i64 %b)
  %p = getelementptr i8, ptr %s, i32 20
  %first = load i16, ptr %s
  %last = load i16, ptr %p
  %r = sub i16 %first, %last
  ret i16 %r
}

define void @structure_result(ptr sret({i32, i64}) %out, i64 %x) {
  %second = getelementptr {i32, i64}, ptr %out, i32 0, i32 1
  store i64 %x, ptr %second
  ret void
}

define i128 @wide(i64 %a, i128 %b, i128 %c) {
  %w = sext i64 %a to i128
  %q = udiv i128 %b, %c
  %r = mul i128 %q, %w
  ret i128 %r
}

define i64 @helpers(i64 %a, i64 %b) {
  %q = srem i64 %a, %b
  %f = sitofp i64 %q to double
  %g = call double @llvm.floor.f64(double %f)
  %r = bitcast double %g to i64
  ret i64 %r
}

define half @halves(half %a, half %b) {
  %r = fmul half %a, %b
  ret half %r
}

define <4 x i32> @vectors(<4 x i32> %a, <2 x i64> %b) {
  %c = bitcast <2 x i64> %b to <4 x i32>
  %r = sub <4 x i32> %a, %c
  ret <4 x i32> %r
}

define { <3 x i16>, [2 x i1] } @no_convention(<5 x i7> %a, { i96, half } %b) {
  %w = extractvalue { i96, half } %b, 0
  %h = extractvalue { i96, half } %b, 1
  %got = call { i64, <3 x i16> } @odd(<5 x i7> %a, i96 %w, half %h)
  %v = extractvalue { i64, <3 x i16> } %got, 1
  %r = insertvalue { <3 x i16>, [2 x i1] } { <3 x i16> poison, [2 x i1] [i1 true, i1 false] }, <3 x i16> %v, 0
  ret { <3 x i16>, [2 x i1] } %r
}

define i64 @atomics(ptr %p, i64 %x) {
  %old = atomicrmw sub ptr %p, i64 %x seq_cst, align 8
  ret i64 %old
}

define i8 @protected(i8 %x, i32 %n) sspreq {
  %room = alloca [200 x i8]
  %some = and i32 %n, 127
  %size = add i32 %some, 1
  call void @llvm.memset.p0.i32(ptr %room, i8 %x, i32 %size, i1 false)
  %r = load i8, ptr %room
  ret i8 %r
}

declare double @llvm.floor.f64(double)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
