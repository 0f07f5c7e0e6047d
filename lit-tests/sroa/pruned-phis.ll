; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: opt -passes=sroa -S %s | FileCheck %s

; Both fields are written on both arms, but only one is read after the join: exactly one phi.

; CHECK-LABEL: @larger(
; CHECK-NOT: {{alloca|load|store}}
; CHECK: = phi i32
; CHECK-NOT: {{= phi|load}}
; CHECK: ret i32
define i32 @larger(i32 %a, i32 %b) {
entry:
  %pair = alloca { i32, i32 }
  %other = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  %first = icmp sgt i32 %a, %b
  br i1 %first, label %left, label %right
left:
  store i32 %a, ptr %pair
  store i32 %b, ptr %other
  br label %join
right:
  store i32 %b, ptr %pair
  store i32 %a, ptr %other
  br label %join
join:
  %result = load i32, ptr %pair
  ret i32 %result
}
