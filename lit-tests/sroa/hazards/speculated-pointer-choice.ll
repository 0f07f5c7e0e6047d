; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli
; RUN: opt -passes=sroa %s | lli

; A load through a choice of pointers may be pushed into the alternatives only if
; each is safe to read and no store lies between the choice and the load.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i8 @or_default(ptr %given, i8 %default) {
  %slot = alloca i8
  store i8 %default, ptr %slot
  %null = icmp eq ptr %given, null
  %p = select i1 %null, ptr %slot, ptr %given
  %v = load i8, ptr %p
  ret i8 %v
}

define i32 @store_between(i1 %c, i32 %x) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi ptr [ %a, %side ], [ %b, %entry ]
  store i32 %x, ptr %a
  %w = load i32, ptr %p
  ret i32 %w
}

define i32 @main() {
  %got0 = call i8 @or_default(ptr null, i8 6)
  %bad0 = icmp ne i8 %got0, 6
  %got1 = call i32 @store_between(i1 true, i32 70)
  %bad1 = icmp ne i32 %got1, 70
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @store_between(i1 false, i32 70)
  %bad2 = icmp ne i32 %got2, 2
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
