; RUN: %opt -passes=my-loop-split -my-debug=my-loop-split -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,COST
; RUN: %opt -passes='my-loop-split<force>' -my-debug=my-loop-split -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,FORCE

; What the cost model turns down, and `force` does not.

declare void @use(i32)

; CHECK: @pays: split the loop at %loop into 2 parts (long, long)
define void @pays(i32 %k, i32 %n, i1 %rare) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; COST: @small: the loop at %loop stays whole: the function is optimised for size
; FORCE: @small: split the loop at
define void @small(i32 %k, i32 %n, i1 %rare) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; COST: @cold_function: the loop at %loop stays whole: it is cold
; FORCE: @cold_function: split the loop at
define void @cold_function(i32 %k, i32 %n, i1 %rare) cold {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; COST: @cold_path: the loop at %loop stays whole: it is cold
; FORCE: @cold_path: split the loop at
define void @cold_path(i32 %k, i32 %n, i1 %rare) {
entry:
  br i1 %rare, label %loop, label %exit, !prof !0
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; COST: @short: the loop at %loop stays whole: it makes too few iterations
; FORCE: @short: split the loop at
define void @short(i32 %k, i32 %n, i1 %rare) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 10
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; COST: @short_by_profile: the loop at %loop stays whole: it makes too few iterations
; FORCE: @short_by_profile: split the loop at
define void @short_by_profile(i32 %k, i32 %n, i1 %rare) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit, !prof !1
exit:
  ret void
}

; COST: @pragma: the loop at %loop stays whole: its metadata rules out further transformations
; FORCE: @pragma: split the loop at
define void @pragma(i32 %k, i32 %n, i1 %rare) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; COST: @busy: the loop at %loop stays whole: that would save too little of each iteration
; FORCE: @busy: split the loop at
define void @busy(i32 %k, i32 %n, i1 %rare) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp slt i32 %i, %k
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  call void @use(i32 %i)
  call void @use(i32 %i)
  call void @use(i32 %i)
  call void @use(i32 %i)
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; COST: @laps_often: the loop at %loop stays whole: no condition in it flips
; FORCE: @laps_often: split the loop at
define void @laps_often(i32 %k, i32 %n, i1 %rare) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = trunc i32 %i to i8
  %c = icmp slt i8 %byte, 100
  %v = select i1 %c, i32 %i, i32 7
  call void @use(i32 %v)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 100000}
!1 = !{!"branch_weights", i32 3, i32 1}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.disable_nonforced"}
