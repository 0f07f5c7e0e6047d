; REQUIRES: since-llvm20
; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

declare void @use(i32)

; The comparisons stay where they are, yet their flags decide whether the phi is poison.
; CHECK-LABEL: @in_an_operand(
; CHECK-NOT: samesign
; CHECK: phi i32
define i32 @in_an_operand(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
right:
  %s = icmp ult i32 %x, %y
  %wide = sext i1 %s to i32
  call void @use(i32 %wide)
  br label %join
left:
  %t = icmp samesign ult i32 %x, %y
  %a = zext i1 %t to i32
  call void @use(i32 %a)
  br label %join
join:
  %u = icmp ult i32 %x, %y
  %b = zext i1 %u to i32
  ret i32 %b
}
