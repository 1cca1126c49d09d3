; stage: llc
; args: -mtriple=s390x-linux-gnu -mcpu=z13 -O2
; wrong-in: 22 23
; right-in: 13 14 15 16 19
; witness: with <8 x ptr> %x = <object0, object1, object2, object3, object4, object5, object6, object7>, <8 x ptr> %y = <object8, object9, object10, object11, object12, object13, object14, object15>, <8 x ptr> %s = <object16, object17, object18, object19, object20, object21, object22, object23>, object0 = 64 bytes, align 64: 64 times 00, object1 = 64 bytes, align 64: 64 times 00, object2 = 64 bytes, align 64: 64 times 00, object3 = 64 bytes, align 64: 64 times 00, object4 = 64 bytes, align 64: 64 times 00, object5 = 64 bytes, align 64: 64 times 00, object6 = 64 bytes, align 64: 64 times 00, object7 = 64 bytes, align 64: 64 times 00, object8 = 64 bytes, align 64: 64 times 00, object9 = 64 bytes, align 64: 64 times 00, object10 = 64 bytes, align 64: 64 times 00, object11 = 64 bytes, align 64: 64 times 00, object12 = 64 bytes, align 64: 64 times 00, object13 = 64 bytes, align 64: 64 times 00, object14 = 64 bytes, align 64: 64 times 00, object15 = 64 bytes, align 64: 64 times 00, object16 = 64 bytes, align 64: 64 times 00, object17 = 64 bytes, align 64: 64 times 00, object18 = 64 bytes, align 64: 64 times 00, object19 = 64 bytes, align 64: 64 times 00, object20 = 64 bytes, align 64: 64 times 00, object21 = 64 bytes, align 64: 64 times 00, object22 = 64 bytes, align 64: 64 times 00, object23 = 64 bytes, align 64: 64 times 00, lane 1 of the result: the source has object17, and the target has 0x2a900010c0
; fault: A vector of two pointers gets a stack slot of eight bytes.
; tracker: no report was found
; found-by: a campaign on one target

define <8 x ptr> @f(<8 x ptr> %x, <8 x ptr> %y, <8 x ptr> %s) {
  ret <8 x ptr> %s
}
