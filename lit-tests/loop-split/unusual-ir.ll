; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split -S %s -o %t 2>&1 | grep 'split the loop' | count 8
; RUN: FileCheck %s < %t
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<force;domtree=eager>' -S %s | diff - %t
; RUN: %opt -passes='my-loop-split<force;domtree=recalculate>' -S %s | diff - %t
; RUN: %opt -passes='my-loop-split<half>' %s | lli

; Shapes that try the upkeep of the loops and the trees, which -my-verify checks.

define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define i32 @personality(...) {
  ret i32 0
}

; No preheader, two latches, and no LCSSA form.
; CHECK-LABEL: @untidy(
; CHECK: loop.2:
define i32 @untidy(i32 %k, i1 %late) {
entry:
  br i1 %late, label %other, label %loop
other:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 3, %other ], [ %next, %low ], [ %next, %high ]
  %sum = phi i32 [ 0, %entry ], [ 0, %other ], [ %more, %low ], [ %sum, %high ]
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %i, 10
  br i1 %again, label %body, label %exit
body:
  %c = icmp slt i32 %i, %k
  br i1 %c, label %low, label %high
low:
  %more = add i32 %sum, %i
  br label %loop
high:
  br label %loop
exit:
  ret i32 %sum
}

; The latch is an invoke, whose result is the next trip's value.
; CHECK-LABEL: @invoking(
; CHECK-COUNT-2: invoke i32 @twice
; CHECK: landingpad
define i32 @invoking(i32 %k) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %value = phi i32 [ 0, %entry ], [ %doubled, %body ]
  %again = icmp slt i32 %i, 4
  br i1 %again, label %body, label %exit
body:
  %c = icmp slt i32 %i, %k
  %bit = zext i1 %c to i32
  %sum = add i32 %value, %bit
  %next = add nsw i32 %i, 1
  %doubled = invoke i32 @twice(i32 %sum) to label %loop unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 %sum
exit:
  ret i32 %value
}

; The second part leaves both loops at once, so it is in neither.
; CHECK-LABEL: @leaves_the_nest(
; CHECK: inner.2:
; CHECK-NOT: br i1
; CHECK: br label %out
define i32 @leaves_the_nest(i32 %k) {
entry:
  br label %outer
outer:
  %n = phi i32 [ 1, %entry ], [ %n.next, %outer.end ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner.end ]
  %c = icmp slt i32 %i, %k
  br i1 %c, label %inner.end, label %out
inner.end:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %inner, label %outer.end
outer.end:
  %n.next = call i32 @twice(i32 %n)
  br label %outer
out:
  %result = add i32 %n, %i
  ret i32 %result
}

; Each loop begins where the other ended, and takes its threshold from there.
; CHECK-LABEL: @siblings(
; CHECK: first.2:
; CHECK: second.2:
define i32 @siblings(i32 %k) {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %least = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  %i.next = add nsw i32 %i, 1
  %i.again = icmp slt i32 %i.next, 20
  br i1 %i.again, label %first, label %second
second:
  %j = phi i32 [ %i, %first ], [ %j.next, %second ]
  %sum = phi i32 [ 0, %first ], [ %more, %second ]
  %most = call i32 @llvm.smax.i32(i32 %j, i32 %least)
  %more = add i32 %sum, %most
  %j.next = add nsw i32 %j, -1
  %j.again = icmp sgt i32 %j, 0
  br i1 %j.again, label %second, label %exit
exit:
  ret i32 %more
}

; The inner loop is split first, and its parts are then copied with the outer one.
; CHECK-LABEL: @both_levels(
; CHECK: inner.1.1:
; CHECK: inner.2.2:
define i32 @both_levels(i32 %k) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %more, %outer.end ]
  %row = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %more, %inner ]
  %cell = call i32 @llvm.smin.i32(i32 %j, i32 %row)
  %more = add i32 %sum, %cell
  %j.next = add nsw i32 %j, 1
  %j.again = icmp slt i32 %j.next, 10
  br i1 %j.again, label %inner, label %outer.end
outer.end:
  %i.next = add nsw i32 %i, 1
  %i.again = icmp slt i32 %i.next, 10
  br i1 %i.again, label %outer, label %exit
exit:
  ret i32 %more
}

; This loop may make 2^64 trips, which takes a wider type to number.
; CHECK-LABEL: @every_number(
; CHECK: i128
define i64 @every_number(i64 %from, i64 %k, i64 %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %count = phi i64 [ 0, %entry ], [ %more, %loop ]
  %c = icmp ule i64 %i, %k
  %bit = zext i1 %c to i64
  %more = add i64 %count, %bit
  %next = add i64 %i, 1
  %again = icmp ne i64 %i, %last
  br i1 %again, label %loop, label %exit
exit:
  ret i64 %more
}

define i32 @main() {
  %got1 = call i32 @untidy(i32 5, i1 false)
  %bad1 = icmp ne i32 %got1, 10
  %got2 = call i32 @untidy(i32 50, i1 true)
  %bad2 = icmp ne i32 %got2, 42
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @invoking(i32 2)
  %bad3 = icmp ne i32 %got3, 24
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @leaves_the_nest(i32 5)
  %bad4 = icmp ne i32 %got4, 13
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @siblings(i32 4)
  %bad5 = icmp ne i32 %got5, 200
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @both_levels(i32 2)
  %bad6 = icmp ne i32 %got6, 145
  %any6 = or i1 %any5, %bad6
  %got7 = call i64 @every_number(i64 -3, i64 1, i64 4)
  %bad7 = icmp ne i64 %got7, 2
  %any7 = or i1 %any6, %bad7
  %got8 = call i64 @every_number(i64 -3, i64 -1, i64 4)
  %bad8 = icmp ne i64 %got8, 8
  %any8 = or i1 %any7, %bad8
  %status = zext i1 %any8 to i32
  ret i32 %status
}
