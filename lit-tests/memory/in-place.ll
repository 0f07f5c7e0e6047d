; RUN: %opt -passes=my-memory -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %memory-alike

; A result is built where it is to end up.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @look(ptr, i64) nounwind
declare void @disturb(ptr) nounwind
declare void @fail() noreturn nounwind
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; CHECK-LABEL: define void @looked_at(
; CHECK-NOT: {{alloca|memcpy|tbaa}}
; CHECK: ret void
define void @looked_at(ptr dead_on_unwind noalias writable align 8 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  call void @disturb(ptr nocapture %local)
  %is = icmp eq i64 %n, 3
  br i1 %is, label %rare, label %join
rare:
  call void @look(ptr nocapture %local, i64 16)
  br label %join
join:
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define void @not_always_copied(
; CHECK: memcpy
define void @not_always_copied(ptr dead_on_unwind noalias writable align 8 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  %is = icmp eq i64 %n, 3
  br i1 %is, label %early, label %copy
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  ret void
early:
  ret void
}

; CHECK-LABEL: define void @home_read_meanwhile(
; CHECK: memcpy
define void @home_read_meanwhile(ptr dead_on_unwind noalias writable align 8 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  call void @look(ptr %home, i64 16)
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define void @used_afterwards(
; CHECK: memcpy
define void @used_afterwards(ptr dead_on_unwind noalias writable align 8 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  call void @disturb(ptr nocapture %local)
  ret void
}

; CHECK-LABEL: define void @escaped(
; CHECK: memcpy
define void @escaped(ptr dead_on_unwind noalias writable align 8 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  call void @disturb(ptr %local)
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define void @seen_when_unwinding(
; CHECK: memcpy
define void @seen_when_unwinding(ptr noalias writable align 8 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define void @less_aligned(
; CHECK: memcpy
define void @less_aligned(ptr dead_on_unwind noalias writable align 4 dereferenceable(16) %home, i64 %n) {
entry:
  %local = alloca [16 x i8], align 8
  store i64 %n, ptr %local, !tbaa !0
  %second = getelementptr i8, ptr %local, i64 8
  store i64 1, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %home, ptr %local, i64 16, i1 false)
  ret void
}

define void @all(ptr %s, ptr %p, i64 %n) {
entry:
  call void @looked_at(ptr %s, i64 %n)
  call void @look(ptr %s, i64 16)
  call void @disturb(ptr %s)
  call void @not_always_copied(ptr %s, i64 %n)
  call void @look(ptr %s, i64 16)
  call void @disturb(ptr %s)
  call void @home_read_meanwhile(ptr %s, i64 %n)
  call void @look(ptr %s, i64 16)
  call void @disturb(ptr %s)
  call void @used_afterwards(ptr %s, i64 %n)
  call void @look(ptr %s, i64 16)
  call void @disturb(ptr %s)
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"long", !2, i64 0}
!2 = !{!"root"}
