; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; The pass must terminate. One step ahead of the counter can be written as a phi of
; two steps ahead, which in turn is computed from one step ahead.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %limit, ptr %out) {
entry:
  br label %loop
loop:
  %pos = phi i32 [ 5, %entry ], [ %pos.next, %loop ]
  %ahead = add i32 %pos, 3
  %far = add i32 %ahead, 3
  store i32 %far, ptr %out
  %pos.next = add i32 %pos, 3
  %more = icmp ult i32 %pos, %limit
  br i1 %more, label %loop, label %done
done:
  ret i32 %ahead
}

define i32 @main() {
  %out = alloca i32
  %got0 = call i32 @f(i32 20, ptr %out)
  %bad0 = icmp ne i32 %got0, 23
  %got1 = load i32, ptr %out
  %bad1 = icmp ne i32 %got1, 26
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
