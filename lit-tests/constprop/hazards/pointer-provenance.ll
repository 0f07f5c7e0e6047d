; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: %if llvm22 %{ opt -passes=sccp -S %s | not FileCheck %s %}

; A pointer that equals the end of one global may point into the next one, so it
; may not be replaced by that constant where it is used to reach memory.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@table = global [4 x i32] zeroinitializer

; CHECK-LABEL: define void @f(
; CHECK-NOT: store {{.*}}@table
; CHECK: store i32 1, ptr %
define void @f(ptr %p) {
entry:
  %at.end = icmp eq ptr %p, getelementptr (i8, ptr @table, i64 16)
  br i1 %at.end, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}
