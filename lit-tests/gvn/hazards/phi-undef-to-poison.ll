; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A phi of undef and an argument that may be poison is not that argument: on the
; undef path it would turn undef into poison. A frozen copy is fine.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @tick()

; CHECK-LABEL: define i32 @f(
; CHECK-SAME: i32 [[X:%[^ ,)]+]])
; CHECK-NOT: ret i32 poison
; CHECK-NOT: ret i32 [[X]]{{$}}
define i32 @f(i1 %known, i32 %x) {
entry:
  br i1 %known, label %have, label %join
have:
  call void @tick()
  br label %join
join:
  %v = phi i32 [ %x, %have ], [ undef, %entry ]
  ret i32 %v
}
