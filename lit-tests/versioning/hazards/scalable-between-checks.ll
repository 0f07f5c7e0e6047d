; RUN: %opt -passes='my-checks<force>,my-versioning<force>' -S %s | FileCheck %s

; A scalable value is not copied. The checks after it are still merged.
; CHECK: br i1 %c0
; CHECK: load <vscale
; CHECK-NOT: load <vscale
; CHECK: .slow

declare void @fail() noreturn

define <vscale x 4 x i32> @f(ptr %p, i64 %i, i64 %n) {
entry:
  %c0 = icmp ult i64 %i, %n
  br i1 %c0, label %one, label %bad
one:
  %v = load <vscale x 4 x i32>, ptr %p
  %j = add nuw i64 %i, 1
  %c1 = icmp ult i64 %j, %n
  br i1 %c1, label %two, label %bad
two:
  %k = add nuw i64 %i, 2
  %c2 = icmp ult i64 %k, %n
  br i1 %c2, label %three, label %bad
three:
  ret <vscale x 4 x i32> %v
bad:
  call void @fail()
  unreachable
}
