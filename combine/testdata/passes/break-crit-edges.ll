; passes: break-crit-edges

define i8 @triangle(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i8 [ 0, %entry ], [ %x, %then ]
  ret i8 %r
}

; Each of two edges between the same blocks gets its own block.
define i8 @repeated_edge(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 1, label %join
                               i8 2, label %join ]
other:
  br label %join
join:
  %r = phi i8 [ 7, %entry ], [ 7, %entry ], [ %x, %other ]
  ret i8 %r
}

define i8 @keep_indirectbr(i1 %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@keep_indirectbr, %a), ptr blockaddress(@keep_indirectbr, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  br label %b
b:
  %r = phi i8 [ 1, %entry ], [ 2, %a ]
  ret i8 %r
}
