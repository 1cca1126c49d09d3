; LLVM 13 aligns odd vectors its own way.
; llvm: 13
; passes: instsimplify
; verdict: proved

define <4 x i2> @f(ptr %p) {
  %v = load <4 x i2>, ptr %p
  %same = add <4 x i2> %v, zeroinitializer
  ret <4 x i2> %same
}
