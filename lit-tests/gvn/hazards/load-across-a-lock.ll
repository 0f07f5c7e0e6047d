; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A call that writes only its argument may still let another thread write anything shared.

@shared = global i32 0
@turn = global i32 0

declare void @hand_over(ptr) memory(argmem: readwrite)
declare void @count(ptr) nosync memory(argmem: readwrite)

; CHECK-LABEL: @synchronises(
; CHECK: %after = load i32, ptr @shared
define i32 @synchronises() {
  %before = load i32, ptr @shared
  call void @hand_over(ptr @turn)
  %after = load i32, ptr @shared
  %change = sub i32 %after, %before
  ret i32 %change
}

; CHECK-LABEL: @does_not(
; CHECK: ret i32 0
define i32 @does_not() {
  %before = load i32, ptr @shared
  call void @count(ptr @turn)
  %after = load i32, ptr @shared
  %change = sub i32 %after, %before
  ret i32 %change
}
