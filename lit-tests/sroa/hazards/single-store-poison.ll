; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; A local that is never written reads as undef, not poison. The value of its only
; store may be poison, so it cannot replace a load that the store does not dominate.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i32 @f(
; CHECK-SAME: i32 [[X:%[^ ,)]+]])
; CHECK-NOT: {{ret i32|\[}} poison
; CHECK-NOT: ret i32 [[X]]{{$}}
define i32 @f(i1 %set, i32 %x) {
entry:
  %slot = alloca i32
  br i1 %set, label %write, label %join
write:
  store i32 %x, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}
