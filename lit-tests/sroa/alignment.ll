; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; A partition that stays in memory keeps the alignment that its accesses claim, even where it
; begins at an odd byte.

; CHECK-LABEL: @f(
; CHECK-NEXT: [[SLOT:%.*]] = alloca [8 x i8], align 8
; CHECK: [[FIELD:%.*]] = getelementptr inbounds i8, ptr [[SLOT]], i64 4
; CHECK: store volatile i32 2, ptr [[FIELD]], align 4
; CHECK: ret i8 %x
define i8 @f(i8 %x) {
  %bytes = alloca [16 x i8], align 8
  %odd = getelementptr i8, ptr %bytes, i64 3
  %even = getelementptr i8, ptr %bytes, i64 4
  store i8 %x, ptr %bytes
  store volatile i16 1, ptr %odd, align 1
  store volatile i32 2, ptr %even, align 4
  %result = load i8, ptr %bytes
  ret i8 %result
}
