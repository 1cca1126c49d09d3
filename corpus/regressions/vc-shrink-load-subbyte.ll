; stage: opt
; args: -passes=vector-combine
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: f(p) on the byte 0x40 must give <1, 1>; the compiled code reads the low bits of the byte
; fault: A load is shrunk to the lanes that a shuffle uses, which moves lanes of less than a byte on a big-endian target.
; tracker: no report was found
; found-by: mutants of LLVM's tests

target datalayout = "E"
define <4 x i2> @f(ptr %p) {
  %all = load <4 x i2>, ptr %p, align 1
  %r = shufflevector <4 x i2> %all, <4 x i2> poison, <4 x i32> zeroinitializer
  ret <4 x i2> %r
}
