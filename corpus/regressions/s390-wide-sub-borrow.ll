; stage: llc
; args: -mtriple=s390x-linux-gnu -O2 -mcpu=zEC12
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: with i8 %v5 = 0, the result: the source has -1, and the target has -18446744073709551617
; fault: The carry of an addition is used as the borrow of a subtraction.
; tracker: no report was found
; found-by: a campaign on one target

define i128 @f(i8 %v5) {
  %v6 = icmp sle i8 %v5, 0
  %v7 = sext i1 %v6 to i128
  %v8 = icmp slt i128 %v7, -1
  %v9 = zext i1 %v8 to i128
  %v10 = sub i128 %v7, %v9
  ret i128 %v10
}
