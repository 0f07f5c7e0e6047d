; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; Reading half of a stored vector may not go through a cast of the whole unfrozen
; vector to one integer: poison in an unread lane would spoil the result.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i32 @f(
; CHECK-SAME: <4 x i16> [[V:%[^ ,)]+]])
; CHECK-NOT: bitcast <4 x i16> [[V]] to i64
define i32 @f(ptr %p, <4 x i16> %lanes) {
  store <4 x i16> %lanes, ptr %p
  %half = load i32, ptr %p
  ret i32 %half
}
