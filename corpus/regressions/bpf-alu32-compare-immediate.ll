; stage: llc
; args: -mtriple=bpfel -mcpu=v2 -mattr=+alu32 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(-1, 7) must give 7; the compiled code gives 5
; fault: Without 32-bit jumps the register is zero-extended for the comparison, but the immediate is sign-extended.
; found-by: a campaign
; from-c: yes

define i32 @f(i32 %x, i32 %y) {
  %all = icmp eq i32 %x, -1
  %out = select i1 %all, i32 %y, i32 5
  ret i32 %out
}
