; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A new load is in an access group only if it reads what its model did, in the same trip.

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @same_trip(
; CHECK: %v.pre = load i32, ptr %p, align 4, !llvm.access.group
define i32 @same_trip(ptr %p, i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p, !llvm.access.group !0
  ret i32 %v
}

; CHECK-LABEL: @a_trip_early(
; CHECK: call void @change()
; CHECK-NEXT: load i32, ptr %p, align 4{{$}}
declare void @change()
define i32 @a_trip_early(ptr %p) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %rare ], [ %next, %usual ]
  %v = load i32, ptr %p, !llvm.access.group !0
  %next = add i32 %i, %v
  switch i32 %next, label %usual [ i32 7, label %rare
                                   i32 99, label %exit ]
usual:
  br label %loop
rare:
  call void @change()
  br label %loop
exit:
  ret i32 %i
}

; CHECK-LABEL: @pieces_differ(
; CHECK-COUNT-2: load i8
define i16 @pieces_differ(ptr %p) {
  %low = load i8, ptr %p, align 2, !llvm.access.group !0
  %next = getelementptr i8, ptr %p, i64 1
  %high = load i8, ptr %next
  %a = zext i8 %low to i16
  %b = zext i8 %high to i16
  %c = shl i16 %b, 8
  %both = or i16 %a, %c
  ret i16 %both
}

!0 = distinct !{}
