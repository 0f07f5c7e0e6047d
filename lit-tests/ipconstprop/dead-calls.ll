; RUN: %opt -passes=my-ipconstprop -S %s | FileCheck %s
; RUN: %if llvm22 %{ opt -passes=ipsccp -S %s | FileCheck %s %}

; A load through an argument finds the constant of the one call that is made.

@one = constant i32 1
@two = constant i32 2

define internal i32 @read(ptr %p) {
  %value = load i32, ptr %p
  ret i32 %value
}

define internal i32 @choose(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  %a = call i32 @read(ptr @one)
  ret i32 %a
second:
  %b = call i32 @read(ptr @two)
  ret i32 %b
}

; CHECK-LABEL: @caller(
; CHECK: ret i32 1
define i32 @caller() {
  %result = call i32 @choose(i1 true)
  ret i32 %result
}
