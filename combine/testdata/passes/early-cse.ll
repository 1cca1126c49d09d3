; passes: early-cse

declare void @work(i8)
declare i8 @peek() memory(read)

define i8 @commuted(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %x, %y
  %b = add nuw i8 %y, %x
  %less = icmp ult i8 %a, %y
  %greater = icmp ugt i8 %y, %b
  %both = and i1 %less, %greater
  %r = select i1 %both, i8 %a, i8 %b
  ret i8 %r
}

; The arms see what the entry computed and how it branched, but not each other.
define i1 @scopes(i8 %x) {
entry:
  %small = icmp ult i8 %x, 9
  br i1 %small, label %yes, label %no
yes:
  %a = mul i8 %x, 3
  call void @work(i8 %a)
  %again = icmp ult i8 %x, 9
  ret i1 %again
no:
  %b = mul i8 %x, 3
  call void @work(i8 %b)
  ret i1 %small
}

define i8 @memory(ptr %p, i8 %x) {
  %ranged = load i8, ptr %p, !range !0
  %plain = load i8, ptr %p
  store i8 %plain, ptr %p
  store i8 1, ptr %p
  store i8 %x, ptr %p
  %forwarded = load i8, ptr %p
  %r = add i8 %ranged, %forwarded
  ret i8 %r
}

define i8 @reading_calls(ptr %p) {
  %a = call i8 @peek()
  %b = call i8 @peek()
  store i8 %b, ptr %p
  %c = call i8 @peek()
  %r = add i8 %a, %c
  ret i8 %r
}

define i8 @keep_loads_apart(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %a = load i8, ptr %p
  %b = load volatile i8, ptr %p
  %r = add i8 %a, %b
  ret i8 %r
}

!0 = !{i8 0, i8 4}

define i1 @implied(i4 %x, i4 %y, ptr %p) {
entry:
  %less = icmp slt i4 %x, %y
  br i1 %less, label %yes, label %no
yes:
  %same = phi i4 [ %x, %entry ]
  %differ = icmp ne i4 %y, %same
  %unknown = icmp ult i4 %x, %y
  %r = and i1 %differ, %unknown
  ret i1 %r
no:
  %first = getelementptr { i8, i8 }, ptr %p, i64 0, i32 0
  store i8 0, ptr %first
  %again = icmp sgt i4 %y, %x
  ret i1 %again
}
