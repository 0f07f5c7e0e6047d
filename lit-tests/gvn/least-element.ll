; REQUIRES: since-llvm19
; RUN: %opt -passes=my-newgvn-pre -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: lli %s
; RUN: lli %t

; A load through a select of indices, across a loop's back edge.

@words = global [6 x i32] [i32 7, i32 9, i32 4, i32 8, i32 2, i32 6]

; The least value is one of the two that the last trip compared.
; CHECK-LABEL: @argmin(
; CHECK: loop:
; CHECK: load
; CHECK-NOT: load
; CHECK: exit:
define i32 @argmin(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %best = phi i32 [ 0, %entry ], [ %better, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %value = load i32, ptr %at
  %wide = zext i32 %best to i64
  %best.at = getelementptr inbounds i32, ptr %a, i64 %wide
  %least = load i32, ptr %best.at
  %is.less = icmp slt i32 %value, %least
  %narrow = trunc nuw i64 %i to i32
  %better = select i1 %is.less, i32 %narrow, i32 %best
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 6
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %better
}

; Not if the trip has since written one of them.
; CHECK-LABEL: @argmin_overwritten(
; CHECK: loop:
; CHECK: %value = load
; CHECK: %least = load
define i32 @argmin_overwritten(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %best = phi i32 [ 0, %entry ], [ %better, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %value = load i32, ptr %at
  %wide = zext i32 %best to i64
  %best.at = getelementptr inbounds i32, ptr %a, i64 %wide
  %least = load i32, ptr %best.at
  store i32 0, ptr %at
  %is.less = icmp slt i32 %value, %least
  %narrow = trunc nuw i64 %i to i32
  %better = select i1 %is.less, i32 %narrow, i32 %best
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 6
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %better
}

define i32 @main() {
  %got1 = call i32 @argmin(ptr @words)
  %bad1 = icmp ne i32 %got1, 4
  %got2 = call i32 @argmin_overwritten(ptr @words)
  %bad2 = icmp ne i32 %got2, 2
  %any2 = or i1 %bad1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
