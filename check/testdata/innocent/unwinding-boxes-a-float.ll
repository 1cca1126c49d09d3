; Without doubles, a callee saves four bytes of a float register, and the unwinder must box them again.
; llvm: 22
; target: riscv32 -mattr=-d
; verdict: tested

declare i32 @personality(...)
declare void @risky()
define internal float @middle(float %y) noinline {
  call void @risky()
  %sum = fadd float %y, 1.0
  ret float %sum
}
define float @f(float %x, float %y) personality ptr @personality {
  %r = invoke float @middle(float %y) to label %fine unwind label %caught
fine:
  ret float %r
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  %twice = fadd float %x, %x
  ret float %twice
}
