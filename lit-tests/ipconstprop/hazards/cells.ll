; RUN: %opt -passes=my-ipconstprop -S %s | FileCheck %s

target datalayout = "e-p:32:32"

@padded = internal global [4 x i16] [i16 257, i16 0, i16 0, i16 0], align 4
@wrapped = internal global i32 0
@bytes = internal global [9 x i8] c"\00\01\02\03\04\05\06\07\08"

; One of the two locals may be unset, so the value is not just 5 or 6.
; CHECK-LABEL: @low_bits(
; CHECK: and i32 %value, 7
define internal i32 @low_bits(ptr %p) {
  %value = load i32, ptr %p
  %low = and i32 %value, 7
  ret i32 %low
}

define i32 @two_locals(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 6, ptr %b
  br i1 %c, label %set, label %read
set:
  store i32 5, ptr %a
  br label %read
read:
  %x = call i32 @low_bits(ptr %a)
  %y = call i32 @low_bits(ptr %b)
  ret i32 %x
}

; A struct's padding is not stored as zero.
; CHECK-LABEL: @padding(
; CHECK: icmp ult i16 %value, 258
define i1 @padding() {
  store { i8, i32 } { i8 5, i32 0 }, ptr @padded
  %value = load i16, ptr @padded
  %is_small = icmp ult i16 %value, 258
  ret i1 %is_small
}

; Nor is an initialiser's, be it the variable's own or one that is copied in.
@partly_set = internal global { i8, i8, [2 x i8] } { i8 1, i8 2, [2 x i8] undef }
@model = private constant { i8, i16 } { i8 1, i16 0 }
@copy = internal global i32 5

; CHECK-LABEL: @initialisers(
; CHECK: and i32 %own, 65535
; CHECK: and i32 %copied, 255
; CHECK-NEXT: call void @use(i32 %own.low, i32 %copied.low, i1 true)
define void @initialisers() {
  %own = load i32, ptr @partly_set
  %own.low = and i32 %own, 65535
  %both = load i16, ptr @partly_set
  %is_small = icmp ult i16 %both, 1000
  %copied = load i32, ptr @copy
  %copied.low = and i32 %copied, 255
  call void @use(i32 %own.low, i32 %copied.low, i1 %is_small)
  store i32 5, ptr @partly_set
  call void @llvm.memcpy.p0.p0.i32(ptr @copy, ptr @model, i32 4, i1 false)
  ret void
}

declare void @use(i32, i32, i1)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

; CHECK-LABEL: @offset_wraps(
; CHECK-NOT: ret i32 0
define i32 @offset_wraps() {
  %half = getelementptr i8, ptr @wrapped, i32 -2147483648
  %whole = getelementptr i8, ptr %half, i32 -2147483648
  store i32 7, ptr %whole
  %value = load i32, ptr @wrapped
  ret i32 %value
}

; CHECK-LABEL: @many_steps(
; CHECK: ret i8 {{8|%value}}
define i8 @many_steps() {
  %value = load i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr getelementptr (i8, ptr @bytes, i32 1), i32 1), i32 1), i32 1), i32 1), i32 1), i32 1), i32 1)
  ret i8 %value
}
