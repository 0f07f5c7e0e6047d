; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A speculative load must not go through an address that is poison, though its term is a good one.

; CHECK-LABEL: @index(
; CHECK: left:
; CHECK-NOT: nuw
; CHECK: load i8, ptr %q
; CHECK-LABEL: @existing(
; CHECK: %[[SAFE:.*]] = getelementptr i8, ptr %a, i64 4
; CHECK-NEXT: load i8, ptr %[[SAFE]]
declare void @may_exit() nosync memory(inaccessiblemem: readwrite)
define i8 @index(ptr %a, ptr %o, i64 %n, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %an = getelementptr i8, ptr %a, i64 %n
  %q = getelementptr i8, ptr %an, i64 -1
  store i8 1, ptr %q
  store i8 2, ptr %o
  br label %join
right:
  store i8 3, ptr %a
  br label %join
join:
  %i = phi i64 [ %n, %left ], [ 1, %right ]
  call void @may_exit()
  %j = sub nuw i64 %i, 1
  %p = getelementptr i8, ptr %a, i64 %j
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @existing(ptr dereferenceable(8) %a, ptr %b, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %far = getelementptr inbounds i8, ptr %a, i64 100
  %back = getelementptr inbounds i8, ptr %far, i64 -96
  br label %join
right:
  store i8 3, ptr %b
  br label %join
join:
  %p = phi ptr [ %back, %left ], [ %b, %right ]
  call void @may_exit()
  %v = load i8, ptr %p
  ret i8 %v
}

; With %n = 0 the loop runs once, and %next is poison that nothing uses.
; CHECK-LABEL: @one_trip(
; CHECK-NOT: nuw
; CHECK-COUNT-2: load
; CHECK: br label %loop
define void @one_trip(ptr %a, ptr noalias %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %a, i64 %i
  %v = load i8, ptr %p
  %w = udiv i8 %v, 7
  %q = getelementptr i8, ptr %p, i64 -2
  %ahead = load i8, ptr %q
  %x = udiv i8 %ahead, 7
  %both = xor i8 %w, %x
  store i8 %both, ptr %out
  %next = sub nuw i64 %i, 1
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
