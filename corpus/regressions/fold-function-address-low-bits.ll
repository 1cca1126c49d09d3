; stage: opt
; args: -passes=early-cse
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with @f at an address that ends in binary 01, f() must give 1; the compiled code gives 0
; fault: A function is taken to be aligned to four bytes, although neither it nor the data layout says so.
; tracker: no report was found
; found-by: mutants of LLVM's tests, in a further campaign on LLVM 23
; from-c: yes

define i64 @f() {
  %address = ptrtoint ptr @f to i64
  %r = and i64 %address, 3
  ret i64 %r
}
