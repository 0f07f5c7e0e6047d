; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A load may be cut out of an earlier access only if it lies wholly inside it, and
; at the right offset. Loads that stick out on either side need memory.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i16 @inside(ptr %p, i64 %x) {
  store i64 %x, ptr %p, align 1
  %at = getelementptr i8, ptr %p, i64 5
  %part = load i16, ptr %at, align 1
  ret i16 %part
}

define i32 @starts_before(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 2
  %wide = load i64, ptr %at, align 1
  %narrow = load i32, ptr %p, align 1
  %low = trunc i64 %wide to i32
  %r = sub i32 %low, %narrow
  ret i32 %r
}

define i32 @ends_after(ptr %p, i8 %fill) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %fill, i64 6, i1 false)
  %at = getelementptr i8, ptr %p, i64 4
  %tail = load i32, ptr %at, align 1
  ret i32 %tail
}

define i32 @main() {
  %buf = alloca [16 x i8]
  store [16 x i8] zeroinitializer, ptr %buf
  %got0 = call i16 @inside(ptr %buf, i64 u0x8877665544332211)
  %bad0 = icmp ne i16 %got0, 30566
  %got1 = call i32 @starts_before(ptr %buf)
  %bad1 = icmp ne i32 %got1, 572662306
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @ends_after(ptr %buf, i8 1)
  %bad2 = icmp ne i32 %got2, -2005466879
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
