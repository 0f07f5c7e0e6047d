; REQUIRES: since-llvm19
; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; When two equal pure calls are merged, only attributes that both have may stay:
; a result with the narrow range may never reach @plain.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare i32 @pure(i32) nounwind willreturn memory(none)
declare void @flagged(i32)
declare void @plain(i32)

; CHECK-LABEL: define void @f(
; CHECK-NOT: [[A:%[^ ]+]] = {{.*}}range(i32 10, 20) {{[[:print:][:space:]]*}}@plain(i32 [[A]])
define void @f(i32 %x) {
  %a = call range(i32 10, 20) i32 @pure(i32 %x)
  call void @flagged(i32 %a)
  %b = call i32 @pure(i32 %x)
  call void @plain(i32 %b)
  ret void
}
