; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with %p out of its own object's bounds and at the address of %q's, f must give that byte; the compiled code is undefined
; fault: A pointer's trip through an integer is removed, which ties the access to the original object.

target datalayout = "p:16:16"

define i8 @f(i8* %p, i8* %q) {
  %address = ptrtoint i8* %p to i16
  %again = inttoptr i16 %address to i8*
  %v = load i8, i8* %again
  ret i8 %v
}
