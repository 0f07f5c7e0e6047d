; RUN: %opt -passes=my-dce -S %s | FileCheck %s
; RUN: opt -passes=adce -S %s | FileCheck %s

; Without `mustprogress`, a loop that may run for ever is an effect. The
; branch that decides whether the function returns must stay.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @odd_never_ends(
; CHECK: {{br i1|switch i[0-9]+}} %
define void @odd_never_ends(i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @no_way_out(
; CHECK: {{br i1|switch i[0-9]+}} %
define void @no_way_out(i1 %halt) {
entry:
  br i1 %halt, label %spin, label %done
spin:
  br label %spin
done:
  ret void
}
