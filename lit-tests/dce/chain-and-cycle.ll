; RUN: %opt -passes=my-dce -S %s | FileCheck %s
; RUN: opt -passes=adce -S %s | FileCheck %s

; A dead chain and a dead phi cycle go; the volatile load and the call stay.

declare i1 @again()

; CHECK-LABEL: @f(
; CHECK-NOT: {{= add|= sub}}
; CHECK: load volatile
; CHECK-NOT: {{= phi|= mul}}
; CHECK: call i1 @again
define void @f(i32 %x, ptr %p) {
entry:
  %a = add i32 %x, 2
  %b = sub i32 %a, 1
  %v = load volatile i32, ptr %p
  br label %loop
loop:
  %power = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %power, 3
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
