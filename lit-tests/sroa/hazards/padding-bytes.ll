; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli
; RUN: opt -passes=sroa %s | lli

; The declared type of a local gives only its size. A copy through it must carry
; every byte, also those between fields and behind an 80-bit float.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @between_fields(ptr %to, ptr %from) {
  %tmp = alloca { i8, i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %tmp, i64 8, i1 false)
  ret void
}

define void @behind_float(ptr %to, ptr %from) {
  %tmp = alloca x86_fp80
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %tmp, i64 16, i1 false)
  ret void
}

define i32 @main() {
  %from = alloca i128
  %to = alloca i128
  store i128 u0x71625344352617188877665544332211, ptr %from
  store i128 0, ptr %to
  call void @between_fields(ptr %to, ptr %from)
  %got0 = load i64, ptr %to
  %bad0 = icmp ne i64 %got0, -8613303245920329199
  call void @behind_float(ptr %to, ptr %from)
  %got1 = load i128, ptr %to
  %bad1 = icmp ne i128 %got1, 150713297459792814573007379584498475537
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
