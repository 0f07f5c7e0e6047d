; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: sed 's/sanitize_memory/nounwind/' %s | %opt -passes=my-newgvn-pre -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,GONE

; What a sanitizer is to check stays as it is.

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @idle_store(
; KEPT: store
; GONE-NOT: store
; CHECK: ret
define i32 @idle_store(ptr %p) #0 {
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  ret i32 %old
}

; CHECK-LABEL: @part_of_a_load(
; KEPT-NOT: freeze
; GONE: freeze
; CHECK: ret
define i8 @part_of_a_load(ptr %p, ptr %out) #0 {
  %whole = load i32, ptr %p
  %part = load i8, ptr %p
  store i32 %whole, ptr %out
  ret i8 %part
}

; CHECK-LABEL: @part_of_a_lane(
; KEPT-NOT: freeze
; GONE: freeze
; CHECK: ret
define i16 @part_of_a_lane(ptr %p, <4 x i32> %lanes) #0 {
  store <4 x i32> %lanes, ptr %p
  %part = load i16, ptr %p
  ret i16 %part
}

; CHECK-LABEL: @never_set(
; KEPT: phi
; GONE-NOT: phi
; CHECK: ret
define i32 @never_set(i1 %c) #0 {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %x = phi i32 [ undef, %entry ], [ 5, %set ]
  ret i32 %x
}

; CHECK-LABEL: @pieces(
; KEPT-COUNT-2: load i8
; GONE: load i16, ptr %p, align 2, !llvm.access.group
define i16 @pieces(ptr %p) #0 {
  %low = load i8, ptr %p, align 2, !llvm.access.group !0
  %next = getelementptr i8, ptr %p, i64 1
  %high = load i8, ptr %next, !llvm.access.group !0
  %a = zext i8 %low to i16
  %b = zext i8 %high to i16
  %c = shl i16 %b, 8
  %both = or i16 %a, %c
  ret i16 %both
}

attributes #0 = { sanitize_memory }
!0 = distinct !{}
