; report: https://github.com/llvm/llvm-project/pull/206451
; stage: opt
; args: -passes=memcpyopt
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: no arguments: byte 7 of @f_96d30a08d330002c_var1 at the end: the source has 00, and the target has 01
; fault: A memmove that reads past a memset is removed.
; found-by: a campaign

@var1 = internal addrspace(1) global [2 x i64] zeroinitializer, align 1

declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)

define ptr addrspace(1) @f() {
  call void @llvm.memset.p1.i64(ptr addrspace(1) @var1, i8 1, i64 8, i1 false)
  %v0 = getelementptr i8, ptr addrspace(1) @var1, i64 1
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) @var1, ptr addrspace(1) %v0, i64 8, i1 false)
  ret ptr addrspace(1) %v0
}

declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
