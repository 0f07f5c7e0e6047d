; RUN: %opt -passes='my-loop-split<force>' -S %s | FileCheck %s

; What each kind of instruction becomes in each part. every-shape.test runs them all.

declare void @use(i32)

; A minimum is first one operand and then the other.
; CHECK-LABEL: @min(
; CHECK: call void @use(i32 %i.1)
; CHECK: call void @use(i32 %k)
define void @min(i32 noundef %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; A saturating difference is zero, and then a plain one.
; CHECK-LABEL: @excess(
; CHECK: call void @use(i32 0)
; CHECK: [[DIFFERENCE:%.*]] = sub nuw i32 %i.2, %k
; CHECK-NEXT: call void @use(i32 [[DIFFERENCE]])
define void @excess(i32 noundef %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @llvm.usub.sat.i32(i32 %i, i32 %k)
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The difference may wrap around for all we know, so a last part keeps the call.
; CHECK-LABEL: @abs(
; CHECK: sub i32 0, %x.1
; CHECK: call void @use(i32 %x.2)
; CHECK: %v.3 = call i32 @llvm.abs
define void @abs(i32 noundef %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sub i32 %i, %k
  %v = call i32 @llvm.abs.i32(i32 %x, i1 false)
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Two laps need no division. Those before the loop cannot trap.
; CHECK-LABEL: @remainder(
; CHECK: [[SAFE:%.*]] = select i1 %{{.*}}, i32 %k, i32 1
; CHECK: urem i32 {{.*}}, [[SAFE]]
; CHECK: loop.1:
; CHECK-NOT: urem
; CHECK: loop.part2:
; CHECK: loop.2:
; CHECK-NOT: urem
; CHECK: loop.3:
; CHECK: urem i32 %x.3, %k
define void @remainder(i32 noundef %k, i32 %n, i32 noundef %head) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = add i32 %i, %head
  %v = urem i32 %x, %k
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The loop never branches on this threshold, so the guard must not branch on its poison.
; CHECK-LABEL: @poison(
; CHECK: [[FROZEN:%.*]] = freeze i32 %k
; CHECK-NOT: %k
; CHECK: loop.1:
define void @poison(i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 1, i32 2
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The minimum is at most %i even if %k is undef, so the part may not take %k afresh.
; CHECK-LABEL: @undef(
; CHECK: [[FROZEN:%.*]] = freeze i32 %k
; CHECK: loop.2:
; CHECK: call void @use(i32 [[FROZEN]])
define void @undef(i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The preheader may not divide, for the loop might end in @use before it does.
; CHECK-LABEL: @trapping_threshold(
; CHECK-NOT: loop.1:
define void @trapping_threshold(i32 noundef %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 0)
  %limit = udiv i32 100, %k
  %v = call i32 @llvm.umin.i32(i32 %i, i32 %limit)
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; This remainder has no laps.
; CHECK-LABEL: @counter_as_modulus(
; CHECK-NOT: loop.1:
define void @counter_as_modulus(i32 noundef %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next.one = add i32 %i, 1
  %v = urem i32 %k, %next.one
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The bound must stand still.
; CHECK-LABEL: @two_counters(
; CHECK-NOT: loop.1:
define void @two_counters(i32 noundef %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = sub i32 %k, %i
  %v = call i32 @llvm.smin.i32(i32 %i, i32 %j)
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
