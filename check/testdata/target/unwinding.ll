; Exceptions come out of @risky, pass frames that have saved registers, and land where those are needed again.

declare i32 @personality(...)
declare i32 @risky(i32)
declare void @note(i32, i64, double) nounwind

define internal i32 @middle(i32 %x, double %y) noinline {
  %room = alloca i8, i32 40, align 32
  store volatile i32 %x, ptr %room
  %a = call i32 @risky(i32 %x)
  %b = call i32 @risky(i32 %a)
  %sum = fadd double %y, 1.0
  %wide = sext i32 %a to i64
  call void @note(i32 %x, i64 %wide, double %sum)
  ret i32 %b
}

define internal i32 @cleaning(i32 %x, i64 %w, double %y) noinline personality ptr @personality {
  %r = invoke i32 @middle(i32 %x, double %y) to label %fine unwind label %clean
fine:
  ret i32 %r
clean:
  %exception = landingpad { ptr, i32 } cleanup
  call void @note(i32 %x, i64 %w, double %y)
  resume { ptr, i32 } %exception
}

define i32 @catching(i32 %x, i64 %w, double %y) personality ptr @personality {
  %r = invoke i32 @cleaning(i32 %x, i64 %w, double %y) to label %fine unwind label %caught
fine:
  ret i32 %r
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  %selector = extractvalue { ptr, i32 } %exception, 1
  call void @note(i32 %selector, i64 %w, double %y)
  %kept = xor i32 %x, 77
  ret i32 %kept
}

define i32 @passing(i32 %x, i64 %w, double %y) {
  %r = call i32 @cleaning(i32 %x, i64 %w, double %y)
  %s = add i32 %r, %x
  ret i32 %s
}
