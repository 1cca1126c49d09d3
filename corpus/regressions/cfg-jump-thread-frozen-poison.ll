; stage: opt
; args: -passes=jump-threading
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: i1 %v2 = true: the result: the source has -0.5, and the target has 0.0
; fault: A switch on frozen poison is threaded on one value, and another is used.
; found-by: a campaign

define half @f(i1 %v2) {
bb0:
  br i1 %v2, label %bb1, label %bb2

bb1:
  %v3 = or disjoint i8 1, 1
  br label %bb2

bb2:
  %v4 = phi i8 [ %v3, %bb1 ], [ 0, %bb0 ]
  %v5 = freeze i8 %v4
  call void @observe(i8 %v5)
  switch i8 %v5, label %bb4 [
    i8 0, label %bb3
  ]

bb3:
  br label %bb4

bb4:
  %v6 = phi half [ 0xHB800, %bb3 ], [ 0xH0000, %bb2 ]
  ret half %v6
}

declare void @observe(i8 %v0)
