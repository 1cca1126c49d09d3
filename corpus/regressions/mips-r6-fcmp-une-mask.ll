; stage: llc
; args: -mtriple=mipsisa32r6el-linux-gnu -mcpu=mips32r6 -O2
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: on zeroed memory f must store zeros; the compiled code stores -2 in each word
; fault: The all-ones mask of a float compare is inverted by xor with 1.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define void @f(ptr %to, ptr %p, ptr %q) {
  %a = load <2 x double>, ptr %p
  %b = load <2 x double>, ptr %q
  %differ = fcmp une <2 x double> %a, %b
  %mask = sext <2 x i1> %differ to <2 x i64>
  store <2 x i64> %mask, ptr %to
  ret void
}
