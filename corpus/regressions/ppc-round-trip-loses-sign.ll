; stage: llc
; args: -mtriple=powerpc64le-linux-gnu -O2
; wrong-in: 13 14 15 16 19 22 23
; right-in:
; witness: f(255.0) must give -1.0; the compiled code gives 255.0
; fault: A conversion to an unsigned byte and back from a signed one is done in 64 bits, where the top bit of the byte is no sign.
; tracker: no report was found
; found-by: a campaign
; from-c: yes

define double @f(double %x) {
  %byte = fptoui double %x to i8
  %r = sitofp i8 %byte to double
  ret double %r
}
