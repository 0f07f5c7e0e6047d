; RUN: %opt -passes=my-constprop -S %s | FileCheck %s

declare i1 @llvm.is.constant.i32(i32)

; CHECK-LABEL: @as_written(
; CHECK-NEXT: ret i1 true
define i1 @as_written() {
  %known = call i1 @llvm.is.constant.i32(i32 6)
  ret i1 %known
}

; CHECK-LABEL: @below_a_guard(
; CHECK: call i1 @llvm.is.constant.i32(i32 %day)
define i1 @below_a_guard(i32 %n) {
entry:
  %day = urem i32 %n, 7
  %late = icmp ugt i32 %day, 5
  br i1 %late, label %sunday, label %other
sunday:
  %known = call i1 @llvm.is.constant.i32(i32 %day)
  ret i1 %known
other:
  ret i1 false
}
