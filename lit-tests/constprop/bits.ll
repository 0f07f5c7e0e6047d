; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: %opt -passes=my-constprop %s | lli

; The ends of a range under and, or and xor are exact, also where it passes through zero.

; CHECK-LABEL: @around_zero(
; CHECK: ret i1 true
define i1 @around_zero(i2 %x) {
  %small = sext i2 %x to i8
  %mixed = xor i8 %small, 5
  %near = icmp slt i8 %mixed, 6
  ret i1 %near
}

; CHECK-LABEL: @reached(
; CHECK: ret i1 %near
define i1 @reached(i2 %x) {
  %small = sext i2 %x to i8
  %mixed = xor i8 %small, 5
  %near = icmp slt i8 %mixed, 5
  ret i1 %near
}

define i32 @main() {
  %near = call i1 @reached(i2 0)
  %always = call i1 @around_zero(i2 0)
  %wrong = icmp uge i1 %near, %always
  %status = zext i1 %wrong to i32
  ret i32 %status
}
