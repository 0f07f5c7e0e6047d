; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli
; RUN: opt -passes=sroa %s | lli

; A move within one local reads all of its source before it writes, in whichever
; direction the two ranges overlap.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @up(i32 %a, i32 %b, i32 %c) {
  %first = alloca [3 x i32]
  %second = getelementptr i32, ptr %first, i64 1
  %third = getelementptr i32, ptr %first, i64 2
  store i32 %a, ptr %first
  store i32 %b, ptr %second
  store i32 %c, ptr %third
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %first, i64 8, i1 false)
  %x = load i32, ptr %first
  %y = load i32, ptr %second
  %z = load i32, ptr %third
  %x100 = mul i32 %x, 100
  %y10 = mul i32 %y, 10
  %xy = add i32 %x100, %y10
  %r = add i32 %xy, %z
  ret i32 %r
}

define i32 @down(i32 %a, i32 %b, i32 %c) {
  %first = alloca [3 x i32]
  %second = getelementptr i32, ptr %first, i64 1
  %third = getelementptr i32, ptr %first, i64 2
  store i32 %a, ptr %first
  store i32 %b, ptr %second
  store i32 %c, ptr %third
  call void @llvm.memmove.p0.p0.i64(ptr %first, ptr %second, i64 8, i1 false)
  %x = load i32, ptr %first
  %y = load i32, ptr %second
  %z = load i32, ptr %third
  %x100 = mul i32 %x, 100
  %y10 = mul i32 %y, 10
  %xy = add i32 %x100, %y10
  %r = add i32 %xy, %z
  ret i32 %r
}

define i32 @main() {
  %got0 = call i32 @up(i32 1, i32 2, i32 3)
  %bad0 = icmp ne i32 %got0, 112
  %got1 = call i32 @down(i32 1, i32 2, i32 3)
  %bad1 = icmp ne i32 %got1, 233
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
