; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=z15 -O2
; wrong-in: 23
; right-in: 13 14 15 16 19 22
; witness: f(0.0) must give 0.0; the compiled code gives -0.0
; fault: A select becomes a maximum that takes the other zero, on the strength of an nsz that only its compare has.
; tracker: no report was found
; found-by: a campaign on LLVM 23

define float @f(float %x) {
  %negative = fcmp nsz ult float %x, 0.0
  %r = select i1 %negative, float -0.0, float %x
  ret float %r
}
