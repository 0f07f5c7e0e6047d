; REQUIRES: since-llvm19
; RUN: %opt -passes=my-ipconstprop -S %s | FileCheck %s

; An argument outside its range is poison in the callee alone.

define i32 @at_least_16(i32 range(i32 0, 10) %unused, i32 %k) {
  %result = or i32 %k, 16
  ret i32 %result
}

; CHECK: icmp ult i32 %a, %result
define i1 @caller(i32 %a, i32 %k) {
  %result = call i32 @at_least_16(i32 %a, i32 %k)
  %is_less = icmp ult i32 %a, %result
  ret i1 %is_less
}
