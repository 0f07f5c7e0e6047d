; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Writing back an earlier value, or repeating an earlier store, is redundant only
; if nothing that may overlap the cell was written in between.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @restore(ptr %p, ptr %q) {
  %saved = load i32, ptr %p
  store i8 0, ptr %q
  store i32 %saved, ptr %p
  ret void
}

define void @repeat(ptr %p, ptr %q, i32 %x, i1 %c) {
entry:
  store i32 %x, ptr %p
  br i1 %c, label %spoil, label %join
spoil:
  store i32 0, ptr %q
  br label %join
join:
  store i32 %x, ptr %p, align 4
  ret void
}

define i32 @main() {
  %cell = alloca i32
  %byte = getelementptr i8, ptr %cell, i64 2
  store i32 -1, ptr %cell
  call void @restore(ptr %cell, ptr %byte)
  %got0 = load i32, ptr %cell
  %bad0 = icmp ne i32 %got0, -1
  call void @repeat(ptr %cell, ptr %cell, i32 55, i1 true)
  %got1 = load i32, ptr %cell
  %bad1 = icmp ne i32 %got1, 55
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
