; report: https://github.com/llvm/llvm-project/issues/216477
; stage: llc
; args: -mtriple=x86_64-linux-gnu -O0 -global-isel
; wrong-in: 13 14 19 22 23
; right-in:
; witness: with @risky throwing, f() must give 0; the compiled code gives the low byte of the exception's address
; fault: The fast register allocator does not reload a value in a landing pad if its register is one that the unwinder sets.
; found-by: a further campaign on LLVM 23, perhaps by mutants of LLVM's tests

define i8 @f() personality ptr @__gxx_personality_v0 {
entry:
  %r = invoke i8 @risky() to label %fine unwind label %caught
fine:
  ret i8 %r
caught:
  %pad = landingpad { ptr, i32 } cleanup
  ret i8 0
}
declare i32 @__gxx_personality_v0(...)
declare i8 @risky()
