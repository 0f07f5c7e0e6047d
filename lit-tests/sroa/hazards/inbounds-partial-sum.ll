; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; With an index of -4 the address passes through byte 32 on its way to 35. An alloca that began at
; 35 would make it poison.

; CHECK: alloca [64 x i8]
define i32 @f(i64 %x, i32 %v) {
  %a = alloca [64 x i8], align 1
  store i8 7, ptr %a
  %m = getelementptr inbounds i8, ptr %a, i64 48
  %i = ashr i64 %x, 61
  %p = getelementptr inbounds [4 x i8], ptr %m, i64 %i, i64 3
  store i8 1, ptr %p
  %r = load i8, ptr %p
  %s = load i8, ptr %a
  %t = add i8 %r, %s
  %u = zext i8 %t to i32
  ret i32 %u
}
