; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --implicit-check-not='{{nsw|inbounds}}'

; %a stands in for %b, and %plain for %flagged. When PRE then takes %a apart, it must not bring
; the flag back: not on a copy, and not through the values that it finds.

; CHECK-LABEL: @copied(
; CHECK: phi i64
declare void @use64(i64) nounwind willreturn memory(inaccessiblemem: readwrite)
define i64 @copied(i1 %c, ptr %l, ptr %r) {
entry:
  br i1 %c, label %left, label %right
left:
  %k = getelementptr i8, ptr %l, i64 5
  %z = ptrtoint ptr %k to i64
  call void @use64(i64 %z)
  br label %join
right:
  br label %join
join:
  %p = phi ptr [ %l, %left ], [ %r, %right ]
  %plain = getelementptr i8, ptr %p, i64 5
  %flagged = getelementptr inbounds i8, ptr %p, i64 5
  %a = ptrtoint ptr %flagged to i64
  call void @use64(i64 %a)
  %b = ptrtoint ptr %plain to i64
  ret i64 %b
}

; CHECK-LABEL: @found(
; CHECK: phi i64
define i64 @found(i1 %c, ptr %l, ptr %r) {
entry:
  br i1 %c, label %left, label %right
left:
  %gl = getelementptr inbounds i8, ptr %l, i64 5
  %zl = ptrtoint ptr %gl to i64
  br label %join
right:
  %gr = getelementptr inbounds i8, ptr %r, i64 5
  %zr = ptrtoint ptr %gr to i64
  br label %join
join:
  %p = phi ptr [ %l, %left ], [ %r, %right ]
  %plain = getelementptr i8, ptr %p, i64 5
  %flagged = getelementptr inbounds i8, ptr %p, i64 5
  %a = ptrtoint ptr %flagged to i64
  call void @use64(i64 %a)
  %b = ptrtoint ptr %plain to i64
  ret i64 %b
}

; CHECK-LABEL: @carried(
; CHECK: udiv
; CHECK: loop:
declare void @use(i8) nounwind willreturn memory(inaccessiblemem: readwrite)
define i8 @carried(i8 %s, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %s, %entry ], [ %next, %loop ]
  %plain = add i8 %i, 1
  %flagged = add nsw i8 %i, 1
  %a = udiv i8 %flagged, 7
  call void @use(i8 %a)
  %b = udiv i8 %plain, 7
  %next = add i8 %i, 3
  %j = add i8 %next, 1
  %c = udiv i8 %j, 7
  call void @use(i8 %c)
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %b
}

; Here the flagged twin is the counter's step.
; CHECK-LABEL: @lagging(
; CHECK: udiv
; CHECK: loop:
define i8 @lagging(i8 %s, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %s, %entry ], [ %next, %loop ]
  %a0 = udiv i8 %i, 7
  call void @use(i8 %a0)
  %i1 = add i8 %i, 1
  %i2 = add i8 %i, 2
  %a2 = udiv i8 %i2, 7
  call void @use(i8 %a2)
  %next = add nsw i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %a1 = udiv i8 %i1, 7
  ret i8 %a1
}
