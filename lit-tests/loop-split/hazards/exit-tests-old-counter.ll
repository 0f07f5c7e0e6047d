; REQUIRES: x86-64
; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; Here the exit tests the counter before its step, so the body also runs for the
; bound itself. The split condition must still flip on exactly the right trip.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %lo, i32 %hi, i32 %cut) {
entry:
  %some = icmp slt i32 %lo, %hi
  %starts.low = icmp slt i32 %lo, %cut
  %enter = and i1 %some, %starts.low
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ %lo, %entry ], [ %next, %latch ]
  %trace = phi i32 [ 1, %entry ], [ %trace.next, %latch ]
  %below = icmp slt i32 %i, %cut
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
  %more = icmp slt i32 %i, %hi
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %trace.next, %latch ]
  ret i32 %r
}

define i32 @main() {
  %got0 = call i32 @f(i32 0, i32 9, i32 4)
  %bad0 = icmp ne i32 %got0, 1563474
  %got1 = call i32 @f(i32 0, i32 9, i32 9)
  %bad1 = icmp ne i32 %got1, 123004
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @f(i32 0, i32 9, i32 10)
  %bad2 = icmp ne i32 %got2, 73806
  %any2 = or i1 %any1, %bad2
  %got3 = call i32 @f(i32 0, i32 9, i32 1)
  %bad3 = icmp ne i32 %got3, 6469724
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @f(i32 -3, i32 2, i32 40)
  %bad4 = icmp ne i32 %got4, -184
  %any4 = or i1 %any3, %bad4
  %status = zext i1 %any4 to i32
  ret i32 %status
}
