; stage: llc
; args: -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f() must preserve $s0; the compiled code changes it
; fault: A scavenged register is saved before the prologue moves the stack pointer, and restored from the same offset after it.
; found-by: a campaign
; from-c: yes

@cell = global i32 0
@escape = global ptr null

define void @f() {
  %near = alloca i32
  %far = alloca [16384 x i32]
  store volatile ptr %far, ptr @escape
  %v0 = load volatile i32, ptr @cell
  %v1 = load volatile i32, ptr @cell
  %v2 = load volatile i32, ptr @cell
  %v3 = load volatile i32, ptr @cell
  %v4 = load volatile i32, ptr @cell
  %v5 = load volatile i32, ptr @cell
  %v6 = load volatile i32, ptr @cell
  %v7 = load volatile i32, ptr @cell
  %v8 = load volatile i32, ptr @cell
  %v9 = load volatile i32, ptr @cell
  %v10 = load volatile i32, ptr @cell
  %v11 = load volatile i32, ptr @cell
  %v12 = load volatile i32, ptr @cell
  %v13 = load volatile i32, ptr @cell
  %v14 = load volatile i32, ptr @cell
  %v15 = load volatile i32, ptr @cell
  %v16 = load volatile i32, ptr @cell
  store volatile i32 %v0, ptr %near
  store volatile i32 %v0, ptr @cell
  store volatile i32 %v1, ptr @cell
  store volatile i32 %v2, ptr @cell
  store volatile i32 %v3, ptr @cell
  store volatile i32 %v4, ptr @cell
  store volatile i32 %v5, ptr @cell
  store volatile i32 %v6, ptr @cell
  store volatile i32 %v7, ptr @cell
  store volatile i32 %v8, ptr @cell
  store volatile i32 %v9, ptr @cell
  store volatile i32 %v10, ptr @cell
  store volatile i32 %v11, ptr @cell
  store volatile i32 %v12, ptr @cell
  store volatile i32 %v13, ptr @cell
  store volatile i32 %v14, ptr @cell
  store volatile i32 %v15, ptr @cell
  store volatile i32 %v16, ptr @cell
  ret void
}
