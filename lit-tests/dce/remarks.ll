; Each instruction that goes has a remark, and one that stays has none.

; RUN: %opt -passes=my-dce -pass-remarks=my-dce -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark:
; RUN: %opt -passes='my-dce<trivial>' -pass-remarks=my-dce -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark:

; CHECK: remark: {{.*}} removed a dead mul
; CHECK: remark: {{.*}} removed a dead load
define i32 @f(ptr %p, i32 %x) {
  %read = load i32, ptr %p
  %unused = mul i32 %read, %x
  %used = add i32 %x, 1
  ret i32 %used
}
