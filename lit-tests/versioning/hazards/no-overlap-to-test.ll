; RUN: %opt -passes=my-versioning -S %s | FileCheck %s

; The only load that might overlap the field is dead in the fast copy. That copy is abandoned, and the loop
; is copied for its check alone.
; CHECK: {{^}}loop.fast{{[0-9]*}}:
; CHECK-NOT: label %bad
; CHECK: store i64 %i.fast{{[0-9]*}}, ptr %s
; CHECK: br i1 %more.fast

declare void @fail() noreturn nounwind cold
define i64 @f(ptr %s, ptr %p, i64 %n, i64 %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %latch]
  %fits = icmp ult i64 %i, %len
  br i1 %fits, label %latch, label %bad
latch:
  %at = getelementptr i64, ptr %p, i64 %i
  %q = load i64, ptr %at
  store i64 %q, ptr %s
  store i64 %i, ptr %s
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 0
bad:
  call void @fail()
  unreachable
}
