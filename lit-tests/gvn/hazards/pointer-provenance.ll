; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; Pointers with equal addresses may belong to different objects. After a branch or
; an assumption on their equality, each call must still get its own pointer.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @use(ptr, ptr)

; CHECK-LABEL: define void @branch(
; CHECK-SAME: ptr {{[^%]*}}[[P:%[^ ,)]+]], ptr {{[^%]*}}[[Q:%[^ ,)]+]])
; CHECK: call void @use(ptr {{[^%]*}}[[P]], ptr {{[^%]*}}[[Q]])
define void @branch(ptr %p, ptr %q) {
entry:
  %same = icmp eq ptr %p, %q
  br i1 %same, label %equal, label %done
equal:
  call void @use(ptr %p, ptr %q)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @assumed(
; CHECK-SAME: ptr {{[^%]*}}[[R:%[^ ,)]+]], ptr {{[^%]*}}[[S:%[^ ,)]+]])
; CHECK: call void @use(ptr {{[^%]*}}[[R]], ptr {{[^%]*}}[[S]])
define void @assumed(ptr %r, ptr %s) {
  %same = icmp eq ptr %r, %s
  call void @llvm.assume(i1 %same)
  call void @use(ptr %r, ptr %s)
  ret void
}
