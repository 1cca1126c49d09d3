; The callee may take it that no object lies at null.
; llvm: 22
; passes: default<O2>
; verdict: suspect
; reason: an object lies at null

define internal i1 @before_is_null(ptr %p) {
  %before = getelementptr inbounds i8, ptr %p, i64 -1
  %null = icmp eq ptr %before, null
  ret i1 %null
}
define i1 @f(ptr %p) null_pointer_is_valid {
  %null = call i1 @before_is_null(ptr %p)
  ret i1 %null
}
