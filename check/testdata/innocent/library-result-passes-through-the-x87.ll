; The library function returns on the x87, which makes a signaling NaN quiet.
; llvm: 22
; target: i686 -O0
; verdict: tested

declare float @copysignf(float, float)

define i32 @f(i1 %which) {
  %bits = select i1 %which, i32 2139095041, i32 0
  %x = bitcast i32 %bits to float
  %y = call float @copysignf(float %x, float %x)
  %r = bitcast float %y to i32
  ret i32 %r
}
