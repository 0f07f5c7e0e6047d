; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; One byte of a field may be poison. A copy that passes the field on must keep the others.

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @passed_on(
; CHECK-COUNT-2: call void @llvm.memcpy
define i32 @passed_on(ptr %from, ptr %to) {
  %field = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %field, ptr %from, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %field, i64 4, i1 false)
  %value = load i32, ptr %field
  ret i32 %value
}

; This has no proof, since no lane can carry part of a pointer.
; CHECK-LABEL: @in_lanes(
; CHECK-NEXT: load <16 x i8>, ptr %from
; CHECK-NEXT: store <16 x i8>
define void @in_lanes(ptr %from, ptr %to) {
  %pair = alloca <2 x i64>
  call void @llvm.memcpy.p0.p0.i64(ptr %pair, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %pair, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @only_read(
; CHECK-NEXT: load i32, ptr %from
define i32 @only_read(ptr %from) {
  %field = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %field, ptr %from, i64 4, i1 false)
  %value = load i32, ptr %field
  ret i32 %value
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
