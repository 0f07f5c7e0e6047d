; RUN: %opt -passes=my-sroa -my-debug=my-sroa -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes=my-sroa -my-debug=my-dce -disable-output %s 2>&1 | count 0
; RUN: %opt -passes=my-sroa -pass-remarks=my-sroa -pass-remarks-missed=my-sroa \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK

; CHECK:      my-sroa: @f: keep %leaked = alloca i32, align 4: its address escapes: call void @keep(ptr %leaked)
; CHECK-NEXT: my-sroa: @f: slices of %pair
; CHECK-NEXT: my-sroa: @f:   slice [0, 8) splittable: store i64 %x, ptr %pair
; CHECK-NEXT: my-sroa: @f:   slice [4, 8) whole: %result = load float, ptr %second
; CHECK-NEXT: my-sroa: @f:   partition [0, 4): i32
; CHECK-NEXT: my-sroa: @f:   partition [4, 8): float
; CHECK-NEXT: my-sroa: @f: split %pair
; CHECK:      my-sroa: @f: promote %pair.4

; REMARK: split 'pair'
; REMARK: promoted 'pair.4' to a register
; REMARK: 'leaked' stays in memory: its address escapes

declare void @keep(ptr)

define float @f(i64 %x) {
  %pair = alloca { i32, float }
  %leaked = alloca i32
  store i64 %x, ptr %pair
  call void @keep(ptr %leaked)
  %second = getelementptr i8, ptr %pair, i64 4
  %result = load float, ptr %second
  ret float %result
}
