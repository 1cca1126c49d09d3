; The load is taken to find zeros above its twenty bits, which only a store of an i20 leaves there.
; llvm: 22
; target: x86-64
; verdict: tested

define i32 @f(i1 %which, i20 %x) {
  %written = alloca i20
  %unwritten = alloca i20
  store i20 %x, ptr %written
  %p = select i1 %which, ptr %written, ptr %unwritten
  %v = load i20, ptr %p
  %r = zext i20 %v to i32
  ret i32 %r
}
