; RUN: %opt -passes=my-checks -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %checks-alike

; Loops that hide their count.

declare void @note(i8 zeroext) nounwind
declare void @fail(i8 zeroext, i8 zeroext) noreturn

; CHECK-LABEL: @inclusive(
; CHECK: %i = phi i8 [ %from, %entry ], [ %[[NEXT:.*]], %loop ]
; CHECK: %[[NEXT]] = add i8 %i, 1
; CHECK-NEXT: %[[MORE:.*]] = icmp ne i8 %i, %last
; CHECK-NEXT: br i1 %[[MORE]], label %loop
define void @inclusive(i8 %from, i8 %last, i8 %c) {
entry:
  %any = icmp ule i8 %from, %last
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %i)
  %more = icmp ult i8 %i, %last
  %step = zext i1 %more to i8
  %next = add i8 %i, %step
  %within = icmp ule i8 %next, %last
  %again = and i1 %more, %within
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_stand_still(
; CHECK: [ %next, %loop ]
define void @may_stand_still(i8 %from, i8 %last, i8 %c) {
entry:
  %any = icmp ule i8 %from, %last
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  call void @note(i8 %i)
  %more = icmp ult i8 %i, %last
  %step = zext i1 %more to i8
  %next = add i8 %i, %step
  %within = icmp ult i8 %next, %c
  %again = or i1 %more, %within
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @two_counters(
; CHECK: @llvm.umin
; CHECK: %[[AGAIN:.*]] = icmp ne i8 %i.next,
; CHECK-NEXT: br i1 %[[AGAIN]]
define void @two_counters(i8 %from, i8 %n, i8 %m) {
entry:
  %one = icmp ult i8 %from, %n
  %other = icmp slt i8 3, %m
  %any = and i1 %one, %other
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ %from, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ 3, %entry ], [ %j.next, %loop ]
  call void @note(i8 %j)
  %i.next = add i8 %i, 1
  %j.next = add i8 %j, 1
  %first = icmp ult i8 %i.next, %n
  %second = icmp slt i8 %j.next, %m
  %again = select i1 %first, i1 %second, i1 false
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @counter_may_begin_beyond(
; CHECK: br i1 %again
define void @counter_may_begin_beyond(i8 %from, i8 %n, i8 %m) {
entry:
  %one = icmp ult i8 %from, %n
  %other = icmp sle i8 3, %m
  %any = and i1 %one, %other
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ %from, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ 3, %entry ], [ %j.next, %loop ]
  call void @note(i8 %j)
  %i.next = add i8 %i, 1
  %j.next = add i8 %j, 1
  %first = icmp ult i8 %i.next, %n
  %second = icmp slt i8 %j.next, %m
  %again = select i1 %first, i1 %second, i1 false
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @counter_with_a_stride(
; CHECK: br i1 %again
define void @counter_with_a_stride(i8 %from, i8 %n, i8 %m) {
entry:
  %one = icmp ult i8 %from, %n
  %other = icmp slt i8 3, %m
  %any = and i1 %one, %other
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ %from, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ 3, %entry ], [ %j.next, %loop ]
  call void @note(i8 %j)
  %i.next = add i8 %i, 1
  %j.next = add i8 %j, 2
  %first = icmp ult i8 %i.next, %n
  %second = icmp slt i8 %j.next, %m
  %again = select i1 %first, i1 %second, i1 false
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @chain(
; CHECK: loop.first:
; CHECK: br i1 %more.first
; CHECK: call void @note(i8 %i.first)
; CHECK: {{^}}loop:
; CHECK-NOT: %take
; CHECK: call void @note(i8 %j)
define void @chain(i8 %from, i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %is.first = phi i1 [ true, %entry ], [ %flag, %body ]
  %i = phi i8 [ %from, %entry ], [ %i.next, %body ]
  %j = phi i8 [ 0, %entry ], [ %j.next, %body ]
  %more = icmp ult i8 %i, %n
  %take = select i1 %is.first, i1 %more, i1 false
  br i1 %take, label %one, label %other
one:
  %i.on = add i8 %i, 1
  br label %body
other:
  %j.on = add i8 %j, 1
  %left = icmp ult i8 %j, %m
  br i1 %left, label %body, label %done
body:
  %flag = phi i1 [ true, %one ], [ false, %other ]
  %item = phi i8 [ %i, %one ], [ %j, %other ]
  %i.next = phi i8 [ %i.on, %one ], [ 0, %other ]
  %j.next = phi i8 [ %j, %one ], [ %j.on, %other ]
  call void @note(i8 %item)
  br label %loop
done:
  ret void
}

; CHECK-LABEL: @flag_flips_back(
; CHECK-NOT: loop.first
; CHECK: br i1 %take
define void @flag_flips_back(i8 %from, i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %is.first = phi i1 [ true, %entry ], [ %flag, %body ]
  %i = phi i8 [ %from, %entry ], [ %i.next, %body ]
  %j = phi i8 [ 0, %entry ], [ %j.next, %body ]
  %more = icmp ult i8 %i, %n
  %take = select i1 %is.first, i1 %more, i1 false
  br i1 %take, label %one, label %other
one:
  %i.on = add i8 %i, 1
  br label %body
other:
  %j.on = add i8 %j, 1
  %left = icmp ult i8 %j, %m
  br i1 %left, label %body, label %done
body:
  %flag = phi i1 [ true, %one ], [ true, %other ]
  %item = phi i8 [ %i, %one ], [ %j, %other ]
  %i.next = phi i8 [ %i.on, %one ], [ 0, %other ]
  %j.next = phi i8 [ %j, %one ], [ %j.on, %other ]
  call void @note(i8 %item)
  br label %loop
done:
  ret void
}

; The trip that begins again in the second loop would make its call twice.
; CHECK-LABEL: @effect_before_the_choice(
; CHECK-NOT: loop.first
; CHECK: br i1 %take
define void @effect_before_the_choice(i8 %from, i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %is.first = phi i1 [ true, %entry ], [ %flag, %body ]
  %i = phi i8 [ %from, %entry ], [ %i.next, %body ]
  %j = phi i8 [ 0, %entry ], [ %j.next, %body ]
  call void @note(i8 %j)
  %more = icmp ult i8 %i, %n
  %take = select i1 %is.first, i1 %more, i1 false
  br i1 %take, label %one, label %other
one:
  %i.on = add i8 %i, 1
  br label %body
other:
  %j.on = add i8 %j, 1
  %left = icmp ult i8 %j, %m
  br i1 %left, label %body, label %done
body:
  %flag = phi i1 [ true, %one ], [ false, %other ]
  %item = phi i8 [ %i, %one ], [ %j, %other ]
  %i.next = phi i8 [ %i.on, %one ], [ 0, %other ]
  %j.next = phi i8 [ %j, %one ], [ %j.on, %other ]
  call void @note(i8 %item)
  br label %loop
done:
  ret void
}

; CHECK-LABEL: @chain_for_size(
; CHECK-NOT: loop.first
; CHECK: br i1 %take
define void @chain_for_size(i8 %from, i8 %n, i8 %m) optsize {
entry:
  br label %loop
loop:
  %is.first = phi i1 [ true, %entry ], [ %flag, %body ]
  %i = phi i8 [ %from, %entry ], [ %i.next, %body ]
  %j = phi i8 [ 0, %entry ], [ %j.next, %body ]
  %more = icmp ult i8 %i, %n
  %take = select i1 %is.first, i1 %more, i1 false
  br i1 %take, label %one, label %other
one:
  %i.on = add i8 %i, 1
  br label %body
other:
  %j.on = add i8 %j, 1
  %left = icmp ult i8 %j, %m
  br i1 %left, label %body, label %done
body:
  %flag = phi i1 [ true, %one ], [ false, %other ]
  %item = phi i8 [ %i, %one ], [ %j, %other ]
  %i.next = phi i8 [ %i.on, %one ], [ 0, %other ]
  %j.next = phi i8 [ %j, %one ], [ %j.on, %other ]
  call void @note(i8 %item)
  br label %loop
done:
  ret void
}
