; stage: opt
; args: -passes=instcombine
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(0.0, false, p) must store 2^63; the compiled code stores 2^64 + 2^63
; fault: Two stores are merged as x86_fp80, which rewrites an integer constant that is no canonical encoding.
; tracker: no report was found
; found-by: a campaign on LLVM 23, perhaps by mutants of LLVM's tests
; from-c: yes

define void @f(x86_fp80 %x, i1 %c, ptr %p) {
entry:
  %bits = bitcast x86_fp80 %x to i80
  store i80 9223372036854775808, ptr %p, align 16
  br i1 %c, label %then, label %join
then:
  store i80 %bits, ptr %p, align 16
  br label %join
join:
  ret void
}
