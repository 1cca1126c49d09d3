; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: i1 %x = false: the result: the source has true, and the target has false
; fault: The bits of sitofp i1 are compared with 1 at i1.
; found-by: a campaign
; from-c: yes

define i1 @f(i1 %x) {
  %f = sitofp i1 %x to double
  %bits = bitcast double %f to i64
  %r = icmp slt i64 %bits, 1
  ret i1 %r
}
