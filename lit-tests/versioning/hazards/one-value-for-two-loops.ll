; RUN: %opt -passes='my-versioning<force>' -S %s | FileCheck %s

; Both plans fill their register with `%x`, which is unused once either is carried out.
; CHECK-DAG: {{^}}a.fast:
; CHECK-DAG: {{^}}b.fast:

define void @f(ptr %s, ptr %p, i64 %n, i1 %c) {
entry:
  %x = load i32, ptr %s
  br i1 %c, label %a, label %b
a:
  %i = phi i64 [0, %entry], [%i1, %a]
  %u = load i32, ptr %s
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %at
  %i1 = add i64 %i, 1
  %m = icmp ult i64 %i1, %n
  br i1 %m, label %a, label %done
b:
  %j = phi i64 [0, %entry], [%j1, %b]
  %v = load i32, ptr %s
  %bt = getelementptr i32, ptr %p, i64 %j
  store i32 1, ptr %bt
  %j1 = add i64 %j, 1
  %k = icmp ult i64 %j1, %n
  br i1 %k, label %b, label %done
done:
  ret void
}
