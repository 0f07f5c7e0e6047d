; REQUIRES: x86-64
; RUN: %opt -passes='my-loop-split<force>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t
; RUN: %opt -passes='my-loop-split<half>' -pass-remarks=my-loop-split %s -o %t 2>&1 | grep 'split the loop into'
; RUN: lli %t

; The condition in the inner loop tests the counter of the outer loop. It does not
; change within the inner loop and gives no point at which to split it.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %rows, i32 %cols, i32 %cut) {
entry:
  br label %outer
outer:
  %r = phi i32 [ 0, %entry ], [ %r.next, %outer.latch ]
  %start = phi i32 [ 1, %entry ], [ %trace.next, %outer.latch ]
  br label %inner
inner:
  %c = phi i32 [ 0, %outer ], [ %c.next, %latch ]
  %trace = phi i32 [ %start, %outer ], [ %trace.next, %latch ]
  %below = icmp slt i32 %r, %cut
  br i1 %below, label %low, label %high
low:
  %by3 = mul i32 %trace, 3
  br label %latch
high:
  %by5 = mul i32 %trace, 5
  br label %latch
latch:
  %scaled = phi i32 [ %by3, %low ], [ %by5, %high ]
  %trace.next = add i32 %scaled, %c
  %c.next = add nsw i32 %c, 1
  %more.cols = icmp slt i32 %c.next, %cols
  br i1 %more.cols, label %inner, label %outer.latch
outer.latch:
  %r.next = add nsw i32 %r, 1
  %more.rows = icmp slt i32 %r.next, %rows
  br i1 %more.rows, label %outer, label %done
done:
  ret i32 %trace.next
}

define i32 @main() {
  %got0 = call i32 @f(i32 3, i32 4, i32 2)
  %bad0 = icmp ne i32 %got0, 5023163
  %got1 = call i32 @f(i32 4, i32 2, i32 1)
  %bad1 = icmp ne i32 %got1, 156901
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
