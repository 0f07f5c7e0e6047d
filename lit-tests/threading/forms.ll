; RUN: %opt -passes='my-threading<force>' -S %s | FileCheck %s

declare void @work(i32)
declare void @together() convergent
declare i1 @more()
declare void @llvm.experimental.noalias.scope.decl(metadata)

; The state begins as zero, and only a path for other states would change it.
; CHECK-LABEL: @never_left(
; CHECK-NOT: @work
; CHECK: ret void
define void @never_left(i32 %other) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_zero = icmp eq i32 %state, 0
  br i1 %is_zero, label %latch, label %slow
slow:
  call void @work(i32 %state)
  br label %latch
latch:
  %next = phi i32 [ %state, %loop ], [ %other, %slow ]
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; A flag within one trip: the way that brings null goes straight out.
; CHECK-LABEL: @flag(
; CHECK: br i1 %has_item, label %some, label %[[NONE:.*]]
; CHECK: {{^}}[[NONE]]:
; CHECK-NEXT: br label %exit
define void @flag(ptr %p) {
entry:
  br label %loop
loop:
  %has_item = call i1 @more()
  br i1 %has_item, label %some, label %join
some:
  br label %join
join:
  %item = phi ptr [ null, %loop ], [ %p, %some ]
  %is_end = icmp eq ptr %item, null
  br i1 %is_end, label %exit, label %loop
exit:
  ret void
}

; The loop may end before it switches on a state that is poison. A scope that was declared for one
; trip would come to cover two.
; CHECK-LABEL: @choice(
; CHECK-NOT: {{switch|!noalias}}
; CHECK: freeze i1 %c
; CHECK-NOT: {{switch|!noalias}}
; CHECK: ret void
define void @choice(i1 %c, ptr %p) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 %state, ptr %p, !noalias !0
  switch i32 %state, label %latch [ i32 0, label %first ]
first:
  %chosen = select i1 %c, i32 1, i32 2
  br label %latch
latch:
  %next = phi i32 [ 0, %loop ], [ %chosen, %first ]
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @convergent(
; CHECK: call void @together()
; CHECK-NEXT: switch i32 %state
; CHECK-NOT: @together
; CHECK: ret void
define void @convergent() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %first ], [ 2, %second ]
  call void @together()
  switch i32 %state, label %exit [ i32 0, label %first
                                   i32 1, label %second ]
first:
  br label %loop
second:
  br label %loop
exit:
  ret void
}

; No branch is made of a choice that cannot be predicted, or whose condition is a constant. Another keeps its weights.
; CHECK-LABEL: @hints(
; CHECK-NOT: br i1 {{%b|undef}}
; CHECK: br i1 %a, {{.*}} !prof
; CHECK-NOT: br i1 {{%b|undef}}
; CHECK: ret void
define void @hints(i1 noundef %a, i1 noundef %b) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %likely, %first ], [ %random, %second ], [ %any, %third ]
  switch i32 %state, label %exit [ i32 0, label %first
                                   i32 1, label %second
                                   i32 2, label %third ]
first:
  %likely = select i1 %a, i32 1, i32 2, !prof !{!"branch_weights", i32 9, i32 1}
  br label %loop
second:
  %random = select i1 %b, i32 0, i32 2, !unpredictable !{}
  br label %loop
third:
  %any = select i1 undef, i32 0, i32 3
  br label %loop
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
