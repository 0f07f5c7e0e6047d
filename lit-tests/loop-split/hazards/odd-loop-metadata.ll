; RUN: %opt -passes='my-loop-split<force>' -S %s | FileCheck %s

; The verifier lets a loop's metadata hold anything. Both parts keep it, less the null, on which
; LLVM's own readers crash.

declare void @use(i32)

define void @f(i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %least = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  call void @use(i32 %least)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK-COUNT-2: distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !"word", !{{[0-9]+}}}
!0 = distinct !{!0, !1, !"word", null}
!1 = !{}
