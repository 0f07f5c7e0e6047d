; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: opt -passes=sroa -S %s | FileCheck %s

; Two slots, each stored once: no memory operation is left.

; CHECK-LABEL: @hypot2(
; CHECK-NOT: {{alloca|load|store}}
; CHECK: ret i32
define i32 @hypot2(i32 %a, i32 %b) {
  %pa = alloca i32
  %pb = alloca i32
  store i32 %a, ptr %pa
  store i32 %b, ptr %pb
  %x = load i32, ptr %pa
  %y = load i32, ptr %pb
  %xx = mul i32 %x, %x
  %yy = mul i32 %y, %y
  %sum = add i32 %xx, %yy
  ret i32 %sum
}
