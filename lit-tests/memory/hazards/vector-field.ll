; RUN: %opt -passes='my-memory<force>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %memory-alike

; A field that is a vector of integers has one flag, and not one for each lane.

; CHECK: {{^}}rare:
; CHECK-NOT: store
; CHECK: br i1 %more
; CHECK: br i1 %{{.*}}, label %[[SET:.*]], label
; CHECK: {{^}}[[SET]]:
; CHECK-NEXT: store <2 x i32>
define void @conditional(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %latch
rare:
  %pair = bitcast i64 %i to <2 x i32>
  store <2 x i32> %pair, ptr %s
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
