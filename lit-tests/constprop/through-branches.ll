; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: opt -passes=sccp -S %s | FileCheck %s

; The only other value of %k comes from a branch that %k itself keeps from running.

declare i1 @again()

; CHECK-LABEL: @f(
; CHECK: ret i32 42
define i32 @f(i32 %x) {
entry:
  %six = add i32 2, 4
  br label %loop
loop:
  %k = phi i32 [ %six, %entry ], [ %merged, %latch ]
  %odd = icmp ne i32 %k, 6
  br i1 %odd, label %never, label %latch
never:
  br label %latch
latch:
  %merged = phi i32 [ %x, %never ], [ %k, %loop ]
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  %answer = mul i32 %merged, 7
  ret i32 %answer
}
