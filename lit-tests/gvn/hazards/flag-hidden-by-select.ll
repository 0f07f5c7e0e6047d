; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; %two is not poison when %a is, unless %c picks it. %one always is.
;
; CHECK-NOT: nsw
; CHECK: ret ptr %one

define ptr @f(ptr %p, i1 %c, i64 %x, ptr %out) {
  %a = add nsw i64 %x, 1
  %s = select i1 %c, i64 %a, i64 0
  %q = getelementptr i8, ptr %p, i64 %s
  %one = getelementptr i8, ptr %q, i64 %a
  %t = getelementptr i8, ptr %q, i64 %x
  %two = getelementptr i8, ptr %t, i64 1
  ret ptr %two
}
