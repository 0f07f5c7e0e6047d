; RUN: %opt -passes='debugify,function(my-dce),check-debugify' -S %s 2>&1 | %as-records | FileCheck %s
; RUN: %opt -passes='debugify,function(my-dce<trivial>),check-debugify' -S %s 2>&1 | %as-records | FileCheck %s
; RUN: opt -passes='debugify,function(dce),check-debugify' -S %s 2>&1 | %as-records | FileCheck %s

; A dead value is described in terms of what is left.

; CHECK-NOT: Missing variable
; CHECK: CheckModuleDebugify: PASS
; CHECK-LABEL: @f(
; CHECK-NEXT: entry:
; CHECK-NEXT: #dbg_value(i64 %x, {{.*}} !DIExpression(DW_OP_plus_uconst, 2, DW_OP_stack_value)
; CHECK-NEXT: #dbg_value(i64 %x, {{.*}}(DW_OP_plus_uconst, 2, DW_OP_constu, 3, DW_OP_mul, DW_OP_stack_value)
; CHECK-NEXT: br label %exit
define i64 @f(i64 %x) {
entry:
  %sum = add i64 %x, 2
  %product = mul i64 %sum, 3
  br label %exit
exit:
  ret i64 %x
}
