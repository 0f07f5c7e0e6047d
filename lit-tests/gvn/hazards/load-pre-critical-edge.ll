; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; The missing load belongs on the edge from the null test to the join. At the end
; of a block that still branches two ways it would also run for a null pointer.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i32 @f(
; CHECK-NOT: = load {{(.*[[:space:]] )+}}br i1
define i32 @f(ptr %p, i1 %write) {
entry:
  br i1 %write, label %fill, label %test
fill:
  store i32 30, ptr %p
  br label %join
test:
  %null = icmp eq ptr %p, null
  br i1 %null, label %none, label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
none:
  ret i32 -1
}
