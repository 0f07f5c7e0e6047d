; RUN: %opt -passes='my-loop-split<half>' -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks-missed=my-loop-split -disable-output %s 2>&1 | FileCheck %s --check-prefix=WHY

; CHECK-LABEL: @from_zero(
; CHECK: loop.1:
; CHECK:   %i.1 = phi i32 [ %next.1, %loop.1 ], [ 0, %loop.part1 ]
; CHECK:   icmp eq i32 %next.1, 50
; CHECK: loop.part2:
; CHECK-DAG: %i.resume = phi i32 [ %next.1,
; CHECK-DAG: %sum.resume = phi i32 [ %more.1,
; CHECK: loop.2:
; CHECK:   icmp slt i32 %next.2, 100
define i32 @from_zero() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; CHECK-LABEL: @from_forty(
; CHECK: icmp eq i32 %next.1, 70
; CHECK: icmp ne i32 %next.2, 100
define i32 @from_forty() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 40, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; Of ten trips the first part counts off five, and needs the test at the head no more.
; CHECK-LABEL: @down_by_three_unrotated(
; CHECK: head.1:
; CHECK:   phi i32 {{.*}}[ 5, %head.part1 ]
; CHECK-NOT: icmp sgt
; CHECK: head.2:
; CHECK:   icmp sgt i32 %i.2, 0
define i32 @down_by_three_unrotated() {
entry:
  br label %head
head:
  %i = phi i32 [ 30, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp sgt i32 %i, 0
  br i1 %again, label %body, label %exit
body:
  %more = add i32 %sum, %i
  %next = add nsw i32 %i, -3
  br label %head
exit:
  ret i32 %sum
}

; Only the inner loop of a nest is halved.
; CHECK-LABEL: @nest(
; CHECK: row:
; CHECK: column.1:
; CHECK: column.2:
; CHECK-NOT: row.1:
define i32 @nest(i32 %n) {
entry:
  br label %row
row:
  %i = phi i32 [ 0, %entry ], [ %i.next, %row.end ]
  %total = phi i32 [ 0, %entry ], [ %more, %row.end ]
  br label %column
column:
  %j = phi i32 [ %i, %row ], [ %j.next, %column ]
  %sum = phi i32 [ %total, %row ], [ %more, %column ]
  %more = add i32 %sum, %j
  %j.next = add nsw i32 %j, 1
  %j.again = icmp slt i32 %j.next, %n
  br i1 %j.again, label %column, label %row.end
row.end:
  %i.next = add nsw i32 %i, 1
  %i.again = icmp slt i32 %i.next, %n
  br i1 %i.again, label %row, label %exit
exit:
  ret i32 %more
}

; WHY: did not split the loop: its trip count is not known
; CHECK-LABEL: @length(
; CHECK-NOT: loop.1:
define i64 @length(ptr %text) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %text, i64 %i
  %letter = load i8, ptr %at
  %next = add i64 %i, 1
  %again = icmp ne i8 %letter, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i64 %i
}

define i32 @main() {
  %got1 = call i32 @from_zero()
  %bad1 = icmp ne i32 %got1, 4950
  %got2 = call i32 @from_forty()
  %bad2 = icmp ne i32 %got2, 4170
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @down_by_three_unrotated()
  %bad3 = icmp ne i32 %got3, 165
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @nest(i32 1)
  %bad4 = icmp ne i32 %got4, 0
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @nest(i32 5)
  %bad5 = icmp ne i32 %got5, 40
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
