; REQUIRES: x86-64
; RUN: %opt -passes=my-lowering -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %s > %t.before && lli %t.ll | diff %t.before -

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
@links = constant [4 x i32] [i32 0, i32 3, i32 0, i32 2]

; The load extends for nothing. The narrow uses take the low half.
; CHECK-LABEL: @chain(
; CHECK: [[START:%.*]] = zext i32 %start to i64
; CHECK: %at.wide = phi i64 [ [[START]], %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK: getelementptr i32, ptr @links, i64 %at.wide
; CHECK: [[NEXT]] = zext i32 %next to i64
define i32 @chain(i32 %start) {
entry:
  br label %loop
loop:
  %at = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = zext i32 %at to i64
  %link = getelementptr i32, ptr @links, i64 %index
  %next = load i32, ptr %link
  %is_end = icmp eq i32 %next, 0
  br i1 %is_end, label %exit, label %loop
exit:
  ret i32 %at
}

; It is extended in every trip, and changes in few. The other sign keeps its own extension.
; CHECK-LABEL: @seldom_changed(
; CHECK: %best.wide = phi i64
; CHECK: zext i32 %{{.*}} to i64
; CHECK: {{^}}change:
; CHECK-NEXT: %lower = sub i32
; CHECK-NEXT: sext i32 %lower to i64
define i64 @seldom_changed(i32 %start, i64 %n) {
entry:
  br label %loop
loop:
  %best = phi i32 [ %start, %entry ], [ %kept, %latch ]
  %i = phi i64 [ 0, %entry ], [ %after, %latch ]
  %sum = phi i64 [ 0, %entry ], [ %total, %latch ]
  %signed = sext i32 %best to i64
  %total = add i64 %sum, %signed
  %is_due = icmp eq i64 %i, 3
  br i1 %is_due, label %rare, label %latch, !prof !0
rare:
  %unsigned = zext i32 %best to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %unsigned)
  br label %change
change:
  %lower = sub i32 %best, 2147483647
  br label %latch
latch:
  %kept = phi i32 [ %best, %loop ], [ %lower, %change ]
  %after = add i64 %i, 1
  %more = icmp ult i64 %after, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %total
}

; The extension would only move.
; CHECK-LABEL: @always_changed(
; CHECK-NOT: .wide
; CHECK: ret i64
define i64 @always_changed(i32 %start) {
entry:
  br label %loop
loop:
  %value = phi i32 [ %start, %entry ], [ %next, %loop ]
  %signed = sext i32 %value to i64
  %next = mul i32 %value, 2
  %is_end = icmp slt i64 %signed, 0
  br i1 %is_end, label %exit, label %loop
exit:
  ret i64 %signed
}

define i32 @main() {
  %last = call i32 @chain(i32 1)
  %a = zext i32 %last to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %a)
  %b = call i64 @seldom_changed(i32 -5, i64 9)
  call i32 (ptr, ...) @printf(ptr @format, i64 %b)
  %c = call i64 @always_changed(i32 3)
  call i32 (ptr, ...) @printf(ptr @format, i64 %c)
  ret i32 0
}

!0 = !{!"branch_weights", i32 1, i32 100}
