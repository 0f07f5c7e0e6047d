; RUN: %opt -passes=my-loop-split -S %s | FileCheck %s

; The parts are marked, and a second run leaves them whole.
; RUN: %opt -passes='my-loop-split,my-loop-split<half>' -my-debug=my-loop-split -disable-output %s 2>&1 | FileCheck %s --check-prefix=TWICE
; TWICE: split the loop at %loop into 3 parts (short, long, long)
; TWICE-COUNT-3: stays whole: it is a part of one that was split
; TWICE-NOT: split the loop

; Each part declares scopes of its own, has its own identity, and gets its share of the 1,000 trips.
; CHECK: loop.1:
; CHECK:   noalias.scope.decl(metadata [[FIRST:![0-9]+]])
; CHECK:   store {{.*}} !alias.scope [[FIRST]]
; CHECK:   br i1 {{.*}}, label %loop.done1, label %loop.1, !prof [[TWO:![0-9]+]], !llvm.loop [[EDGE:![0-9]+]]
; CHECK: loop.2:
; CHECK-NOT: [[FIRST]]
; CHECK:   noalias.scope.decl(metadata [[SECOND:![0-9]+]])
; CHECK:   store {{.*}} !alias.scope [[SECOND]]
; CHECK:   br i1 {{.*}}, label %loop.done2, label %loop.2, !prof [[LEAVE_OR_STAY:![0-9]+]], !llvm.loop [[MIDDLE:![0-9]+]]
; CHECK: loop.3:
; CHECK-NOT: [[SECOND]]
; CHECK:   noalias.scope.decl(metadata [[THIRD:![0-9]+]])
; CHECK:   store {{.*}} !alias.scope [[THIRD]]
; CHECK:   br i1 %again.3, label %loop.3, label %exit, !prof [[STAY_OR_LEAVE:![0-9]+]], !llvm.loop [[LAST:![0-9]+]]
define void @f(ptr %p, i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %back = call i32 @llvm.smax.i32(i32 %i, i32 3)
  %low = icmp slt i32 %i, %k
  %v = select i1 %low, i32 %back, i32 7
  %sum = add i32 %v, %back
  store i32 %sum, ptr %p, !alias.scope !4
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit, !prof !0, !llvm.loop !1
exit:
  ret void
}

; CHECK-DAG: [[TWO]] = !{!"branch_weights", i32 1, i32 1}
; CHECK-DAG: [[LEAVE_OR_STAY]] = !{!"branch_weights", i32 1, i32 499}
; CHECK-DAG: [[STAY_OR_LEAVE]] = !{!"branch_weights", i32 499, i32 1}
!0 = !{!"branch_weights", i32 999, i32 1}

; The long parts keep the pragma. The short one is to stay small.
; CHECK-DAG: [[PROGRESS:![0-9]+]] = !{!"llvm.loop.mustprogress"}
; CHECK-DAG: [[WIDE:![0-9]+]] = !{!"llvm.loop.vectorize.width", i32 8}
; CHECK-DAG: [[PART:![0-9]+]] = !{!"my-loop-split.part"}
; CHECK-DAG: [[SCALAR:![0-9]+]] = !{!"llvm.loop.vectorize.width", i32 1}
; CHECK-DAG: [[ROLLED:![0-9]+]] = !{!"llvm.loop.unroll.disable"}
; CHECK-DAG: [[EDGE]] = distinct !{[[EDGE]], [[PROGRESS]], [[PART]], [[SCALAR]], !{{[0-9]+}}, [[ROLLED]]}
; CHECK-DAG: [[MIDDLE]] = distinct !{[[MIDDLE]], [[PROGRESS]], [[WIDE]], [[PART]]}
; CHECK-DAG: [[LAST]] = distinct !{[[LAST]], [[PROGRESS]], [[WIDE]], [[PART]]}
!1 = distinct !{!1, !2, !3}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!"llvm.loop.vectorize.width", i32 8}

!4 = !{!5}
!5 = distinct !{!5, !6}
!6 = distinct !{!6}
