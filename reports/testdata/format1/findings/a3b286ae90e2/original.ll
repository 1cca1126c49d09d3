target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-linux-gnu"

define i16 @f_b09d7cf27f0007a(i1 %0, i16 range(i16 0, -32767) %1) {
  %3 = sext i1 %0 to i16
  %4 = sub i16 %3, %1
  %5 = sdiv i16 %4, 16
  ret i16 %5
}
