; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefixes=CHECK,KEPT,UNFROZEN
; RUN: sed 's/sanitize_memory/sanitize_address/' %s | %opt -passes=my-sroa -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: sed 's/sanitize_memory/nounwind/' %s | %opt -passes=my-sroa -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,GONE

; A sanitizer must still find the access out of bounds, and the value that was never set.

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @plain(
; CHECK-NEXT: ret i32 %x
define i32 @plain(i32 %x) #0 {
  %local = alloca i32
  store i32 %x, ptr %local
  %result = load i32, ptr %local
  ret i32 %result
}

; CHECK-LABEL: @indexed(
; KEPT: load i32, ptr %at
; GONE: select
define i32 @indexed(i64 %i) #0 {
  %pair = alloca [2 x i32]
  store i32 7, ptr %pair
  %at = getelementptr inbounds i32, ptr %pair, i64 %i
  %result = load i32, ptr %at
  ret i32 %result
}

; CHECK-LABEL: @beyond(
; KEPT: store i32 1, ptr %at
; GONE-NEXT: ret void
define void @beyond() #0 {
  %pair = alloca [2 x i32]
  %at = getelementptr i32, ptr %pair, i64 2
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: @unread(
; KEPT: call void @llvm.memcpy
; GONE-NEXT: ret void
define void @unread(ptr %from) #0 {
  %copy = alloca [40 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %from, i64 40, i1 false)
  ret void
}

; CHECK-LABEL: @merged(
; UNFROZEN-NOT: freeze
; GONE: freeze
; CHECK: ret double
define double @merged(double %whole, i32 %half) #0 {
  %union = alloca double
  store double %whole, ptr %union
  store i32 %half, ptr %union
  %result = load double, ptr %union
  ret double %result
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

attributes #0 = { sanitize_memory }
