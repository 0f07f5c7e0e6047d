; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A loop phi of undef and a value computed in the loop holds the value of the
; previous iteration, and is not congruent to the value of this one.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ undef, %entry ], [ %square, %loop ]
  %product = mul i32 %i, %i
  %square = freeze i32 %product
  %rise = sub i32 %square, %before
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %rise
}

define i32 @main() {
  %got0 = call i32 @f(i32 6)
  %bad0 = icmp ne i32 %got0, 9
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
