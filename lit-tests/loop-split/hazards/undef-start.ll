; RUN: %opt -passes='my-loop-split<force>' -S %s | FileCheck %s

; The loop's own exit test is the same for either start. The first part's, an equality, is not.

; CHECK: [[FROZEN:%.*]] = freeze i4 %u
; CHECK-NOT: %u
; CHECK: %s = and i4 [[FROZEN]], 1
; CHECK: icmp eq i4 %next.1
define i4 @f(i4 %u, i4 noundef %k) {
entry:
  %s = and i4 %u, 1
  br label %loop
loop:
  %i = phi i4 [ %s, %entry ], [ %next, %latch ]
  %j = phi i4 [ 0, %entry ], [ %jn, %latch ]
  %acc = phi i4 [ 0, %entry ], [ %an, %latch ]
  %c = icmp ult i4 %j, %k
  %z = zext i1 %c to i4
  %an = add i4 %acc, %z
  %jn = add i4 %j, 1
  %sq = mul i4 %j, %j
  %stop = icmp eq i4 %sq, 4
  br i1 %stop, label %exit, label %latch
latch:
  %next = add i4 %i, 1
  %go = icmp ult i4 %next, 12
  br i1 %go, label %loop, label %exit
exit:
  ret i4 %an
}
