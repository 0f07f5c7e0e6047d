; RUN: %opt -passes=my-checks -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %checks-alike

; An exit on `<` becomes one on `!=`, if the counter cannot get past its bound.

declare void @note(i8 zeroext) nounwind

; CHECK-LABEL: @upwards(
; CHECK: %[[MORE:.*]] = icmp ne i8 %j, %last
; CHECK-NEXT: br i1 %[[MORE]], label %loop
define void @upwards(i8 %from, i8 %last, i8 %c) {
entry:
  %any = icmp sle i8 %from, %last
  br i1 %any, label %loop, label %done
loop:
  %j = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %j)
  %next = add i8 %j, 1
  %more = icmp slt i8 %j, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @downwards(
; CHECK: %[[ENDS:.*]] = icmp eq i8 %floor, %next
; CHECK-NEXT: br i1 %[[ENDS]], label %done
define void @downwards(i8 %from, i8 %floor, i8 %c) {
entry:
  %any = icmp ugt i8 %from, %floor
  br i1 %any, label %loop, label %done
loop:
  %j = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %j)
  %next = add i8 %j, -1
  %ends = icmp ule i8 %next, %floor
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @may_start_beyond(
; CHECK: icmp slt i8 %j, %last
define void @may_start_beyond(i8 %from, i8 %last, i8 %c) {
entry:
  br label %loop
loop:
  %j = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %j)
  %next = add i8 %j, 1
  %more = icmp slt i8 %j, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The first test sees `from + 1`, which may be beyond.
; CHECK-LABEL: @steps_before_the_test(
; CHECK: icmp ult i8 %next, %last
define void @steps_before_the_test(i8 %from, i8 %last, i8 %c) {
entry:
  %any = icmp ule i8 %from, %last
  br i1 %any, label %loop, label %done
loop:
  %j = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %j)
  %next = add i8 %j, 1
  %more = icmp ult i8 %next, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @guard_of_the_other_sign(
; CHECK: icmp slt i8 %j, %last
define void @guard_of_the_other_sign(i8 %from, i8 %last, i8 %c) {
entry:
  %any = icmp ule i8 %from, %last
  br i1 %any, label %loop, label %done
loop:
  %j = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %j)
  %next = add i8 %j, 1
  %more = icmp slt i8 %j, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; It would be right, and gain nothing.
; CHECK-LABEL: @leaves_early(
; CHECK: icmp slt i8 %j, %last
define void @leaves_early(i8 %from, i8 %last, i8 %key) {
entry:
  %any = icmp sle i8 %from, %last
  br i1 %any, label %loop, label %done
loop:
  %j = phi i8 [ %from, %entry ], [ %next, %latch ]
  call void @note(i8 %j)
  %found = icmp eq i8 %j, %key
  br i1 %found, label %done, label %latch
latch:
  %next = add i8 %j, 1
  %more = icmp slt i8 %j, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}
