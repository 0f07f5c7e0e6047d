; REQUIRES: x86-64
; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; The second loop starts from the back-edge values of the first, also for a phi fed
; by another phi. Values used after the loop come from the last trip that really ran.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %n, i32 %cut, i32 %bias) {
entry:
  %enter = icmp slt i32 0, %cut
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %older = phi i32 [ 1, %entry ], [ %newer, %latch ]
  %newer = phi i32 [ 2, %entry ], [ %made, %latch ]
  %below = icmp slt i32 %i, %cut
  br i1 %below, label %low, label %high
low:
  %sum = add i32 %older, %newer
  br label %latch
high:
  %mix = xor i32 %older, %newer
  br label %latch
latch:
  %made = phi i32 [ %sum, %low ], [ %mix, %high ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %older.out = phi i32 [ %older, %latch ]
  %made.out = phi i32 [ %made, %latch ]
  %i.out = phi i32 [ %i, %latch ]
  %bias.out = phi i32 [ %bias, %latch ]
  %a = mul i32 %made.out, 1000
  %b = mul i32 %i.out, 1000000
  %c = add i32 %a, %b
  %d = add i32 %c, %older.out
  %r = add i32 %d, %bias.out
  ret i32 %r
skip:
  ret i32 0
}

define i32 @main() {
  %got0 = call i32 @f(i32 8, i32 4, i32 7)
  %bad0 = icmp ne i32 %got0, 7005015
  %got1 = call i32 @f(i32 8, i32 1, i32 7)
  %bad1 = icmp ne i32 %got1, 7001009
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @f(i32 8, i32 7, i32 7)
  %bad2 = icmp ne i32 %got2, 7021041
  %any2 = or i1 %any1, %bad2
  %got3 = call i32 @f(i32 8, i32 8, i32 7)
  %bad3 = icmp ne i32 %got3, 7089041
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @f(i32 5, i32 20, i32 7)
  %bad4 = icmp ne i32 %got4, 4021015
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @f(i32 1, i32 1, i32 7)
  %bad5 = icmp ne i32 %got5, 3008
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
