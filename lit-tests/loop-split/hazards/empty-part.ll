; REQUIRES: x86-64
; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; Either part of a split may have no trips: the cut can lie before the start or
; behind the end, and the whole loop can have one trip or none.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %lo, i32 %hi, i32 %cut) {
entry:
  %enter = icmp slt i32 %lo, %hi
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
  %more = icmp slt i32 %next, %hi
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %trace.next, %latch ]
  ret i32 %r
}

define i32 @main() {
  %got0 = call i32 @f(i32 0, i32 6, i32 3)
  %bad0 = icmp ne i32 %got0, 4100
  %got1 = call i32 @f(i32 0, i32 6, i32 0)
  %bad1 = icmp ne i32 %got1, 16600
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @f(i32 0, i32 6, i32 -4)
  %bad2 = icmp ne i32 %got2, 16600
  %any2 = or i1 %any1, %bad2
  %got3 = call i32 @f(i32 0, i32 6, i32 6)
  %bad3 = icmp ne i32 %got3, 908
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @f(i32 0, i32 6, i32 30)
  %bad4 = icmp ne i32 %got4, 908
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @f(i32 4, i32 5, i32 4)
  %bad5 = icmp ne i32 %got5, 9
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @f(i32 4, i32 5, i32 5)
  %bad6 = icmp ne i32 %got6, 7
  %any6 = or i1 %any5, %bad6
  %got7 = call i32 @f(i32 5, i32 5, i32 5)
  %bad7 = icmp ne i32 %got7, 0
  %any7 = or i1 %any6, %bad7
  %got8 = call i32 @f(i32 7, i32 2, i32 4)
  %bad8 = icmp ne i32 %got8, 0
  %any8 = or i1 %any7, %bad8
  %status = zext i1 %any8 to i32
  ret i32 %status
}
