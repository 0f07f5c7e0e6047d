; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: opt -passes=sccp -S %s | FileCheck %s

; A frozen undef is one arbitrary value, the same at every use. It may not merge
; with 5 in one phi and with 9 in another: the difference is 0 on that path.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i32 @f(
; CHECK-NOT: {{sub .*i32 9, 5|ret i32 4}}
define i32 @f(i1 %c) {
entry:
  %fixed = freeze i32 undef
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %a = phi i32 [ 5, %side ], [ %fixed, %entry ]
  %b = phi i32 [ 9, %side ], [ %fixed, %entry ]
  %gap = sub i32 %b, %a
  ret i32 %gap
}
