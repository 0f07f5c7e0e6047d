; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: opt -passes=sroa -S %s | FileCheck %s

; On a big-endian target the first byte of a stored word is its most significant
; one, and the last byte its least significant one.

target datalayout = "E-m:e-i64:64-n32:64-S128"

; CHECK-LABEL: define i8 @first_byte(
; CHECK-SAME: i32 [[X:%[^ ,)]+]])
; CHECK-NOT: trunc i32 [[X]] to i8
; CHECK-NOT: shr i32 [[X]], 0
define i8 @first_byte(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %first = load i8, ptr %p
  ret i8 %first
}

; CHECK-LABEL: define i8 @last_byte(
; CHECK-SAME: i32 [[Y:%[^ ,)]+]])
; CHECK-NOT: shr i32 [[Y]], 24
define i8 @last_byte(i32 %y) {
  %p = alloca i32
  store i32 %y, ptr %p
  %at = getelementptr i8, ptr %p, i64 3
  %last = load i8, ptr %at
  ret i8 %last
}
