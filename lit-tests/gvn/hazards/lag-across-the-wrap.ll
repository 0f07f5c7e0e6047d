; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; Addresses wrap at 32 bits, so the two accesses are four bytes apart, and the address that seems to
; lie between them is far away.

; CHECK-NOT: load
; CHECK: loop:
; CHECK: load
target datalayout = "e-p:32:32-n8:16:32"

define void @f(ptr %a, i1 %again) {
entry:
  %start = getelementptr i8, ptr %a, i32 2147483646
  br label %loop
loop:
  %b = phi ptr [ %start, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %b, i32 -2147483646
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  %q = getelementptr i8, ptr %b, i32 2147483646
  store i8 %w, ptr %q
  %next = getelementptr i8, ptr %b, i32 2147483646
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
