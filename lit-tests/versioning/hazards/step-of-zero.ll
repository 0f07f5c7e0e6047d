; RUN: %opt -passes=my-versioning -S %s | FileCheck %s --implicit-check-not=poison

; No test divides by the step.
; CHECK: {{^}}loop.fast:

define void @f(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %v = load i32, ptr %s
  %z = mul i64 %i, 0
  %at = getelementptr i32, ptr %p, i64 %z
  store i32 %v, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
