; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; While the back edge is still assumed dead, the second sum looks like x + 1; later
; the first sum is x + 1. The two must end in different classes: the result is x + 2.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %carry = phi i16 [ undef, %entry ], [ 1, %loop ]
  %wide = zext i16 %carry to i32
  %first = add i32 %x, %wide
  %second = add i32 %first, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %second
}

define i32 @main() {
  %got0 = call i32 @f(i32 40, i32 3)
  %bad0 = icmp ne i32 %got0, 42
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
