; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A load that stands in for another may keep only the metadata that both have, also when PRE
; hoists it above a branch: a value marked non-null may never reach @plain.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @flagged(ptr) memory(inaccessiblemem: readwrite)
declare void @plain(ptr) memory(inaccessiblemem: readwrite)

; CHECK-LABEL: define void @reused(
; CHECK-NOT: [[A:%[^ ]+]] = load {{.*}}!nonnull {{[[:print:][:space:]]*}}@plain(ptr [[A]])
define void @reused(ptr %p) {
  %a = load ptr, ptr %p, !nonnull !0
  call void @flagged(ptr %a)
  %b = load ptr, ptr %p
  call void @plain(ptr %b)
  ret void
}

; CHECK-LABEL: define void @hoisted(
; CHECK-NOT: [[B:%[^ ]+]] = load {{.*}}!nonnull {{[[:print:][:space:]]*}}@plain(ptr [[B]])
define void @hoisted(ptr %p, ptr %fresh, i1 %write, i1 %trusted) {
entry:
  br i1 %write, label %fill, label %fork
fill:
  store ptr %fresh, ptr %p
  br label %join
fork:
  br i1 %trusted, label %join, label %other
join:
  %c = load ptr, ptr %p, !nonnull !0
  call void @flagged(ptr %c)
  ret void
other:
  %d = load ptr, ptr %p
  call void @plain(ptr %d)
  ret void
}

!0 = !{}
