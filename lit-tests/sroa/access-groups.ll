; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/i1 false), !llvm.access.group !0/i1 false)/' %s | %opt -passes=my-sroa -S \
; RUN:   | FileCheck %s --check-prefix=DROPPED

; A load that reads the original is free of dependences only if the copy was.
; KEPT-NOT: alloca
; KEPT: load i32, {{.*}} !llvm.access.group
; DROPPED-NOT: alloca
; DROPPED: load i32, ptr %{{.*}}, align 4{{$}}
define void @f(ptr %from, ptr %to, i64 %n) {
entry:
  %copy = alloca [8 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr align 4 %from, i64 32, i1 false), !llvm.access.group !0
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at, !llvm.access.group !0
  %out = getelementptr i32, ptr %to, i64 %i
  store i32 %v, ptr %out, !llvm.access.group !0
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}

; A load through a loop's phi moves to the trip before, where it may depend on the next one's store.
; KEPT-LABEL: @a_trip_early(
; KEPT: load i32, ptr %ahead, align 4{{$}}
define void @a_trip_early(ptr %a, i64 %n) {
entry:
  %first = alloca i32
  store i32 1, ptr %first
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = phi ptr [ %first, %entry ], [ %ahead, %latch ]
  %v = load i32, ptr %p, !llvm.access.group !0
  %here = getelementptr i32, ptr %a, i64 %i
  %w = add i32 %v, 1
  store i32 %w, ptr %here, !llvm.access.group !0
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %latch, label %exit
latch:
  %ahead = getelementptr i32, ptr %a, i64 %next
  br label %loop, !llvm.loop !1
exit:
  ret void
}
