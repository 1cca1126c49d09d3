define i1 @f(i4 %x) {
entry:
  switch i4 %x, label %no [ i4 3, label %yes
                            i4 4, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}
