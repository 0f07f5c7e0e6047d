; RUN: %opt -passes=my-constprop -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: opt -passes=sccp -S %s | FileCheck %s --check-prefixes=CHECK,LLVM
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli

; Ranges round phi cycles.

; The level never leaves 0..=255, so the clamp is needless and the division unsigned.
; CHECK-LABEL: @filter(
; OURS: udiv i32 %sum, 8
; OURS-NOT: call
; LLVM: sdiv i32 %sum, 8
; LLVM: call i32 @llvm.smin
; CHECK: ret i32
define i32 @filter(i8 %sample, i32 %n) {
entry:
  %x = zext i8 %sample to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %level = phi i32 [ 0, %entry ], [ %next, %loop ]
  %weighted = mul nsw i32 %level, 7
  %sum = add nsw i32 %weighted, %x
  %next = sdiv i32 %sum, 8
  %clamped = call i32 @llvm.smin.i32(i32 %next, i32 255)
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %clamped
}

; With a weight of 8 it grows without end.
; CHECK-LABEL: @growing_filter(
; CHECK: call i32 @llvm.{{s|u}}min
define i32 @growing_filter(i8 %sample, i32 %n) {
entry:
  %x = zext i8 %sample to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %level = phi i32 [ 0, %entry ], [ %next, %loop ]
  %weighted = mul nsw i32 %level, 8
  %sum = add nsw i32 %weighted, %x
  %next = sdiv i32 %sum, 8
  %clamped = call i32 @llvm.smin.i32(i32 %next, i32 255)
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %clamped
}

; Widening stops at 1000, the bound that the loop tests.
; CHECK-LABEL: @counts_to_its_bound(
; OURS: add nuw nsw i32 %i, 1
; LLVM: add i32 %i, 1
define i32 @counts_to_its_bound() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 1000
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %i
}

; The bound is no constant, so widening overshoots it, and narrowing comes back.
; CHECK-LABEL: @narrows_again(
; OURS: ret i1 true
; LLVM: ret i1 %small
define i1 @narrows_again(i10 %limit) {
entry:
  %n = zext i10 %limit to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %double = mul nsw i32 %i, 2
  %small = icmp slt i32 %double, 2048
  ret i1 %small
}

; Without `nsw`, a counter that only ever rises still turns negative.
; CHECK-LABEL: @wraps(
; CHECK: icmp slt i8 %i, 0
define i1 @wraps(i32 %n) {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %trip.next, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %trip.next = add i32 %trip, 1
  %again = icmp ult i32 %trip, %n
  br i1 %again, label %loop, label %exit
exit:
  %negative = icmp slt i8 %i, 0
  ret i1 %negative
}

define i32 @main() {
  %got1 = call i32 @filter(i8 255, i32 100)
  %bad1 = icmp ne i32 %got1, 248
  %got2 = call i32 @growing_filter(i8 255, i32 100)
  %bad2 = icmp ne i32 %got2, 255
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @counts_to_its_bound()
  %bad3 = icmp ne i32 %got3, 999
  %any3 = or i1 %any2, %bad3
  %got4 = call i1 @narrows_again(i10 1023)
  %bad4 = icmp ne i1 %got4, true
  %any4 = or i1 %any3, %bad4
  %got5 = call i1 @wraps(i32 200)
  %bad5 = icmp ne i1 %got5, true
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
