; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli
; RUN: opt -passes=sroa %s | lli

; A local declared as i1 still holds a whole byte, and a store of an i24 writes
; three bytes and leaves the fourth alone.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @through_bit(ptr %to, ptr %from) {
  %tmp = alloca i1
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %from, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %tmp, i64 1, i1 false)
  ret void
}

define i32 @three_bytes(i32 %whole, i24 %low) {
  %tmp = alloca i32
  store i32 %whole, ptr %tmp
  store i24 %low, ptr %tmp
  %v = load i32, ptr %tmp
  ret i32 %v
}

define i32 @main() {
  %from = alloca i8
  %to = alloca i8
  store i8 86, ptr %from
  call void @through_bit(ptr %to, ptr %from)
  %got0 = load i8, ptr %to
  %bad0 = icmp ne i8 %got0, 86
  %got1 = call i32 @three_bytes(i32 u0x7A000000, i24 u0x123456)
  %bad1 = icmp ne i32 %got1, 2048013398
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
