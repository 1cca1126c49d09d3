define i64 @f(i64 %x, i64 %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 1, %entry ], [ %more, %loop ]
  %a = xor i64 %x, %i
  %b = mul i64 %y, %sum
  %more = add i64 %a, %b
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}
