; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; Unfolding its one load leaves the array unused while it is still on the agenda.

; CHECK: define
; CHECK-NEXT: ret void
define void @f(i64 %i) {
  %a = alloca [2 x i32]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  ret void
}
