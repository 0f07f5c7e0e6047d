; RUN: %opt -passes=my-constprop -my-debug=my-constprop -S %s | FileCheck %s

declare void @use(i32)

; A dead block whose address is taken is only emptied.
; CHECK-LABEL: @addressed(
; CHECK: dead:
; CHECK-NEXT: unreachable
; CHECK: ret ptr blockaddress(@addressed, %dead)
define ptr @addressed() {
entry:
  %address = select i1 true, ptr blockaddress(@addressed, %dead), ptr null
  br i1 false, label %dead, label %exit
dead:
  call void @use(i32 0)
  br label %exit
exit:
  ret ptr %address
}

@three = constant i32 3

; The exit is dead until the counter has been widened.
; CHECK-LABEL: @after_a_loop(
; CHECK: ret i32 3
define i32 @after_a_loop() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  %address = phi ptr [ @three, %loop ]
  %result = load i32, ptr %address
  ret i32 %result
}

; The block is dead on the first trip, and what is in it is still found constant on the second.
; CHECK-LABEL: @live_only_later(
; CHECK: call void @use(i32 7)
define void @live_only_later(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %latch, label %later
later:
  %seven = phi i32 [ 7, %loop ]
  %fixed = freeze i32 %seven
  %pair = insertvalue { i32, i32 } zeroinitializer, i32 %fixed, 0
  %field = extractvalue { i32, i32 } %pair, 0
  call void @use(i32 %field)
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
