; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli
; RUN: opt -passes=sroa %s | lli

; A field with volatile accesses stays in memory, even if its neighbour is promoted:
; it must show its latest value after a long jump.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@env = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn

define i32 @f(i32 %before, i32 %after, i32 %bias) {
entry:
  %pair = alloca { i32, i32 }
  %state = getelementptr i32, ptr %pair, i64 1
  store i32 %bias, ptr %pair
  store volatile i32 %before, ptr %state
  %jumped = call i32 @_setjmp(ptr @env) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %change, label %back
change:
  store volatile i32 %after, ptr %state
  call void @longjmp(ptr @env, i32 1)
  unreachable
back:
  %v = load volatile i32, ptr %state
  %w = load i32, ptr %pair
  %r = add i32 %v, %w
  ret i32 %r
}

define i32 @main() {
  %got0 = call i32 @f(i32 3, i32 8, i32 100)
  %bad0 = icmp ne i32 %got0, 108
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
