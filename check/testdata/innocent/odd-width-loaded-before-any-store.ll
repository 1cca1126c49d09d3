; The load is taken to find zeros above its four bits, which only a store of an i4 leaves there.
; llvm: 22
; target: i686
; verdict: tested

define i32 @f(i1 %which, i4 %x) {
  %written = alloca i4
  %unwritten = alloca i4
  store i4 %x, ptr %written
  %p = select i1 %which, ptr %written, ptr %unwritten
  %v = load i4, ptr %p
  %r = zext i4 %v to i32
  ret i32 %r
}
