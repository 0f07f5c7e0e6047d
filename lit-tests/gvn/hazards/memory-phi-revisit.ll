; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; On the first optimistic trip one store looks dead and the other looks redundant.
; Once the counter varies, the loads must be numbered again.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @late_store(ptr %cell, i32 %n) {
entry:
  store i32 1, ptr %cell
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %seen = load i32, ptr %cell
  %third = icmp eq i32 %i, 2
  br i1 %third, label %write, label %latch
write:
  store i32 50, ptr %cell
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %seen
}

define i32 @same_at_first(ptr %cell, i32 %n) {
entry:
  store i32 0, ptr %cell
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %cell
  store i32 %i, ptr %cell
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %old
}

define i32 @main() {
  %cell = alloca i32
  %got0 = call i32 @late_store(ptr %cell, i32 3)
  %bad0 = icmp ne i32 %got0, 1
  %got1 = call i32 @late_store(ptr %cell, i32 4)
  %bad1 = icmp ne i32 %got1, 50
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @same_at_first(ptr %cell, i32 9)
  %bad2 = icmp ne i32 %got2, 7
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
