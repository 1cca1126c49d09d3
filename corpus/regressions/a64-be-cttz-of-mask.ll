; stage: llc
; args: -mtriple=aarch64_be-linux-gnu -O2
; wrong-in: 23
; right-in: 13 14 15 16 22
; witness: with 1 in lane 15 and 0 in the others, f must give 1; the compiled code gives 0
; fault: The trailing zeros of a mask are counted from lane 0, which on a big-endian target is its top bit.
; tracker: no report was found
; found-by: a campaign on LLVM 23
; from-c: yes

define i16 @f(<16 x i8> %x) {
  %zero = icmp eq <16 x i8> %x, zeroinitializer
  %bits = bitcast <16 x i1> %zero to i16
  %r = call i16 @llvm.cttz.i16(i16 %bits, i1 false)
  ret i16 %r
}
declare i16 @llvm.cttz.i16(i16, i1)
