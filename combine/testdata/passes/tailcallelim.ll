; passes: tailcallelim

declare void @see(ptr)
declare void @work()

define i4 @gcd(i4 %a, i4 %b) {
entry:
  %done = icmp eq i4 %b, 0
  br i1 %done, label %base, label %step
base:
  ret i4 %a
step:
  %rest = urem i4 %a, %b
  %r = call i4 @gcd(i4 %b, i4 %rest)
  ret i4 %r
}

; The accumulator loses nsw, and the return that two blocks share stays for one.
define i8 @power(i8 %x, i2 %n) {
entry:
  %done = icmp eq i2 %n, 0
  br i1 %done, label %exit, label %step
step:
  %less = sub i2 %n, 1
  %inner = call i8 @power(i8 %x, i2 %less)
  %product = mul nsw i8 %x, %inner
  br label %exit
exit:
  %r = phi i8 [ 1, %entry ], [ %product, %step ]
  ret i8 %r
}

; Each level finds its slot uninitialized, as it did in a frame of its own.
define i8 @slot(i2 %n) {
entry:
  %p = alloca i8
  %done = icmp eq i2 %n, 0
  br i1 %done, label %base, label %step
base:
  %v = load i8, ptr %p
  ret i8 %v
step:
  store i8 poison, ptr %p
  %less = sub i2 %n, 1
  %r = call i8 @slot(i2 %less)
  ret i8 %r
}

; Only the call before the slot escapes is marked.
define void @escape() {
  %p = alloca i8
  call void @work()
  call void @see(ptr %p)
  call void @work()
  ret void
}

define i8 @keep_pointer_to_own_frame(ptr %outer, i1 %last) {
entry:
  %p = alloca i8
  store i8 5, ptr %p
  br i1 %last, label %base, label %step
base:
  %v = load i8, ptr %outer
  ret i8 %v
step:
  store i8 6, ptr %p
  %r = call i8 @keep_pointer_to_own_frame(ptr %p, i1 true)
  ret i8 %r
}
