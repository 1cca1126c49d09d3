; stage: llc
; args: -mtriple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=ilp32d -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: with { i65, i8, i8, i8 } %v0 = {0, 0, 0, 1}, ptr %v3 = object0, object0 = 64 bytes, align 64: 64 times 00, byte 18 of object0 at the end: the source has 01, and the target has 00
; fault: After a member that is passed by reference, the later members of a struct are read from its memory.
; tracker: no report was found
; found-by: a campaign on one target

define void @f({ i65, i8, i8, i8 } %v0, ptr %v3) {
  store { i65, i8, i8, i8 } %v0, ptr %v3, align 8
  ret void
}
