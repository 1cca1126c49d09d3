; report: https://github.com/llvm/llvm-project/pull/219553
; stage: llc
; args: -mtriple=aarch64-linux-gnu -O0
; wrong-in: 13 14 15 16 22 23
; right-in:
; witness: with i128 %v0 = 2596148429267413814265248164610049, the result: the source has 0, and the target has 1
; fault: The range check of a jump table looks at only the low 64 bits of the value.
; found-by: a campaign on one target
; from-c: yes

define i8 @f(i128 %v0) {
bb0:
  switch i128 %v0, label %bb4 [
    i128 0, label %bb4
    i128 3, label %bb1
    i128 6, label %bb2
    i128 12, label %bb3
    i128 2, label %bb3
    i128 24, label %bb1
    i128 13, label %bb2
    i128 7, label %bb3
    i128 1, label %bb2
    i128 -1, label %bb1
  ]

bb1:
  br label %bb4

bb2:
  br label %bb4

bb3:
  br label %bb4

bb4:
  %v2 = phi i8 [ 0, %bb0 ], [ 0, %bb1 ], [ 1, %bb2 ], [ 0, %bb3 ], [ 0, %bb0 ]
  ret i8 %v2
}
