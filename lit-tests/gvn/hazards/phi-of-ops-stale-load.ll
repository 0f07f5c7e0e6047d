; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; An operation on a phi and a load may not become a phi of operations when the
; loop changes the loaded cell: each iteration must see the fresh value.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(ptr %cell, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  %mask = phi i32 [ 0, %entry ], [ -1, %latch ]
  %v = load i32, ptr %cell
  %term = and i32 %mask, %v
  %sum.next = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %latch, label %done
latch:
  %bumped = add i32 %v, %step
  store i32 %bumped, ptr %cell
  br label %loop
done:
  ret i32 %sum.next
}

define i32 @main() {
  %cell = alloca i32
  store i32 100, ptr %cell
  %got0 = call i32 @f(ptr %cell, i32 7, i32 4)
  %bad0 = icmp ne i32 %got0, 342
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
