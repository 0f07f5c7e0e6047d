; REQUIRES: x86-64
; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; An unsigned test of a counter that climbs through zero can go true, false, true
; and false again. Two loops with a fixed outcome each cannot express that.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %lo, i32 %hi, i32 %cut) {
entry:
  %some = icmp slt i32 %lo, %hi
  %starts.low = icmp ult i32 %lo, %cut
  %enter = and i1 %some, %starts.low
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ %lo, %entry ], [ %next, %latch ]
  %trace = phi i32 [ 1, %entry ], [ %trace.next, %latch ]
  %below = icmp ult i32 %i, %cut
  br i1 %below, label %low, label %high
low:
  %by3 = mul i32 %trace, 3
  br label %latch
high:
  %by5 = mul i32 %trace, 5
  br label %latch
latch:
  %scaled = phi i32 [ %by3, %low ], [ %by5, %high ]
  %trace.next = add i32 %scaled, %i
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %hi
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %trace.next, %latch ]
  ret i32 %r
}

define i32 @main() {
  %got0 = call i32 @f(i32 0, i32 8, i32 3)
  %bad0 = icmp ne i32 %got0, 102537
  %got1 = call i32 @f(i32 -6, i32 5, i32 -3)
  %bad1 = icmp ne i32 %got1, -1418090
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @f(i32 1, i32 6, i32 -2)
  %bad2 = icmp ne i32 %got2, 422
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
