; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A call that returns twice can come back after later stores, so it clobbers even
; heap memory whose address never escaped.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@env = global [64 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare noalias ptr @malloc(i64)

define i32 @f(i32 %before, i32 %after) {
entry:
  %cell = call ptr @malloc(i64 4)
  store i32 %before, ptr %cell
  %jumped = call i32 @_setjmp(ptr @env) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %change, label %back
change:
  store i32 %after, ptr %cell
  call void @longjmp(ptr @env, i32 1)
  unreachable
back:
  %v = load i32, ptr %cell
  ret i32 %v
}

define i32 @main() {
  %got0 = call i32 @f(i32 3, i32 8)
  %bad0 = icmp ne i32 %got0, 8
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
