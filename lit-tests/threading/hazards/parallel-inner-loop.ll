; RUN: %opt -passes='my-threading,loop-vectorize' -force-vector-width=4 -S %s -o %t.ll
; RUN: grep threaded %t.ll
; RUN: lli %t.ll | FileCheck %s

; CHECK: 100
; The inner loop makes two trips, on two rows, so it is parallel. The outer loop is not.
define void @f(ptr %from, ptr %to, i64 %n) noinline {
entry:
  br label %outer
outer:
  %s = phi i32 [ 0, %entry ], [ %s.next, %outer.latch ]
  %i = phi i64 [ 0, %entry ], [ %i.next, %outer.latch ]
  br label %inner
inner:
  %t = phi i32 [ %s, %outer ], [ 1, %inner ]
  %row = phi i64 [ 0, %outer ], [ 512, %inner ]
  %at = add nuw nsw i64 %i, %row
  %p = getelementptr inbounds i32, ptr %from, i64 %at
  %q = getelementptr inbounds i32, ptr %to, i64 %at
  %v = load i32, ptr %p, !llvm.access.group !0
  %w = add i32 %v, 1
  store i32 %w, ptr %q, !llvm.access.group !0
  %again = icmp ne i32 %t, 1
  br i1 %again, label %inner, label %outer.latch, !llvm.loop !1
outer.latch:
  %s.next = select i1 %again, i32 %t, i32 2
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %outer
exit:
  ret void
}
@a = global [1024 x i32] zeroinitializer
@fmt = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  call void @f(ptr @a, ptr getelementptr (i32, ptr @a, i64 1), i64 100)
  %r = load i32, ptr getelementptr (i32, ptr @a, i64 100)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
