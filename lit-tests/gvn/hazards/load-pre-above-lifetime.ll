; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A load from the middle of a local may not move above the start of the local's
; lifetime, where the object is dead.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @keep(ptr, i32)

; CHECK-LABEL: define void @f(
; CHECK-NOT: = load {{[[:print:][:space:]]*}}call void @llvm.lifetime.start
define void @f(i1 %again) {
entry:
  %row = alloca [4 x i32]
  %third = getelementptr i32, ptr %row, i64 2
  br i1 %again, label %earlier, label %join
earlier:
  call void @llvm.lifetime.start.p0(i64 -1, ptr %row)
  call void @keep(ptr %row, i32 0)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %row)
  br label %join
join:
  call void @llvm.lifetime.start.p0(i64 -1, ptr %row)
  %v = load i32, ptr %third
  call void @keep(ptr %row, i32 %v)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %row)
  ret void
}
