; stage: opt
; args: -passes=slp-vectorizer
; wrong-in: 22
; right-in: 13 14 15 16 19 23
; witness: @f_26eaeffae8000077_var1_59 = [01 00 00 00 00 00 00 00]: the result: the source has 1, and the target has 0
; fault: Or 0, x is vectorized as shl 0, x.
; found-by: a campaign

@var1 = addrspace(1) global [4 x i16] zeroinitializer, align 16

define i16 @f() {
  %v0 = load i32, ptr addrspace(1) @var1, align 4
  %v1 = trunc i32 %v0 to i16
  %v3 = or i16 0, %v1
  %v4 = load i32, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @var1, i64 4), align 4
  %v5 = trunc i32 %v4 to i16
  %v6 = shl i16 0, %v5
  %v7 = or i16 %v3, %v6
  ret i16 %v7
}
