; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; When a flagged instruction stands in for an unflagged one, the flag must go:
; a flagged value may never reach @plain or @plain_ptr.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @flagged(i32)
declare void @plain(i32)
declare void @flagged_ptr(ptr)
declare void @plain_ptr(ptr)

; CHECK-LABEL: define void @arith(
; CHECK-NOT: [[A:%[^ ]+]] = sub {{n[su]w}} {{[[:print:][:space:]]*}}@plain(i32 [[A]])
define void @arith(i32 %x, i32 %y) {
  %a = sub nsw i32 %x, %y
  call void @flagged(i32 %a)
  %b = sub i32 %x, %y
  call void @plain(i32 %b)
  ret void
}

; CHECK-LABEL: define void @checked(
; CHECK-NOT: [[B:%[^ ]+]] = mul {{n[su]w}} {{[[:print:][:space:]]*}}@plain(i32 [[B]])
define void @checked(i32 %x, i32 %y) {
  %c = mul nuw i32 %x, %y
  call void @flagged(i32 %c)
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %y)
  %d = extractvalue { i32, i1 } %pair, 0
  call void @plain(i32 %d)
  ret void
}

; CHECK-LABEL: define void @address(
; CHECK-NOT: [[C:%[^ ]+]] = getelementptr {{inbounds|nusw|nuw}} {{[[:print:][:space:]]*}}@plain_ptr(ptr [[C]])
define void @address(ptr %p, i64 %i) {
  %e = getelementptr inbounds i16, ptr %p, i64 %i
  call void @flagged_ptr(ptr %e)
  %g = getelementptr i16, ptr %p, i64 %i
  call void @plain_ptr(ptr %g)
  ret void
}
