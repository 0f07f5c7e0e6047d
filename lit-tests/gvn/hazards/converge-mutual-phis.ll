; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; The pass must terminate on phis that feed each other through two nested loops.
; Those that start equal stay equal; those that start apart trade places each trip.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %a, i32 %b, i32 %rows, i32 %cols) {
entry:
  br label %outer
outer:
  %r = phi i32 [ 0, %entry ], [ %r.next, %outer.latch ]
  %same0 = phi i32 [ %a, %entry ], [ %same3, %outer.latch ]
  %same1 = phi i32 [ %a, %entry ], [ %same2, %outer.latch ]
  %left = phi i32 [ %a, %entry ], [ %right.in, %outer.latch ]
  %right = phi i32 [ %b, %entry ], [ %left.in, %outer.latch ]
  br label %inner
inner:
  %c = phi i32 [ 0, %outer ], [ %c.next, %inner ]
  %same2 = phi i32 [ %same0, %outer ], [ %same3, %inner ]
  %same3 = phi i32 [ %same1, %outer ], [ %same2, %inner ]
  %left.in = phi i32 [ %left, %outer ], [ %right.in, %inner ]
  %right.in = phi i32 [ %right, %outer ], [ %left.in, %inner ]
  %c.next = add i32 %c, 1
  %more.cols = icmp ult i32 %c.next, %cols
  br i1 %more.cols, label %inner, label %outer.latch
outer.latch:
  %r.next = add i32 %r, 1
  %more.rows = icmp ult i32 %r.next, %rows
  br i1 %more.rows, label %outer, label %done
done:
  %kept = add i32 %same2, %same3
  %gap = sub i32 %left.in, %right.in
  %result = add i32 %kept, %gap
  ret i32 %result
}

define i32 @main() {
  %got0 = call i32 @f(i32 100, i32 7, i32 1, i32 1)
  %bad0 = icmp ne i32 %got0, 293
  %got1 = call i32 @f(i32 100, i32 7, i32 2, i32 3)
  %bad1 = icmp ne i32 %got1, 107
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @f(i32 100, i32 7, i32 3, i32 3)
  %bad2 = icmp ne i32 %got2, 293
  %any2 = or i1 %any1, %bad2
  %got3 = call i32 @f(i32 100, i32 7, i32 3, i32 2)
  %bad3 = icmp ne i32 %got3, 107
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
