; stage: opt
; args: -passes=instcombine
; wrong-in: 13 14 15 16 19
; right-in: 22 23
; witness: f(0.0) must give 0.0; the compiled code may give -0.0
; fault: Inverting a compare copies its nsz to the select.

define half @f(half %x) {
  %less = fcmp nsz ult half %x, 255.0
  %r = select i1 %less, half %x, half 255.0
  ret half %r
}
