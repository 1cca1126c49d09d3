; stage: llc
; args: -mtriple=armv7-linux-gnueabihf -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with the bytes 0, -2 and 0, f must give true; the compiled code tests what the stack held before
; fault: A byval argument of three bytes is saved from its register by a store of four, which is taken not to alias the smaller object, so a load moves above it.
; tracker: no report was found
; found-by: a further campaign on LLVM 23

define i1 @f(ptr byval([3 x i8]) align 1 %p) {
  %second = getelementptr inbounds i8, ptr %p, i32 1
  %byte = load i8, ptr %second, align 1
  %r = icmp slt i8 %byte, -1
  ret i1 %r
}
