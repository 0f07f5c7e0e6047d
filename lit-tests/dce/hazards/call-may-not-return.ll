; RUN: %opt -passes=my-dce -S %s | FileCheck %s
; RUN: opt -passes=adce -S %s | FileCheck %s

; An unused call that touches no memory is dead only if it is known both to return
; and not to unwind.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare i32 @may_spin(i32) nounwind memory(none)
declare i32 @may_throw(i32) willreturn memory(none)

; CHECK-LABEL: define void @f(
; CHECK: call i32 @may_spin(
; CHECK: call i32 @may_throw(
define void @f(i32 %x) {
  %a = call i32 @may_spin(i32 %x)
  %b = call i32 @may_throw(i32 %x)
  ret void
}
