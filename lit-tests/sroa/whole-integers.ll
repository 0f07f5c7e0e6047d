; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: %opt -passes=my-sroa %s | lli

; A narrow store does not cut an integer that is stored and read whole.

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @read_whole(
; CHECK: store i32 %{{.*}}, ptr %to
define void @read_whole(ptr %from, ptr %to, i1 %c) {
entry:
  %union = alloca i32
  %value = load i32, ptr %from
  store i32 %value, ptr %union
  br i1 %c, label %clear, label %join
clear:
  store i8 0, ptr %union
  br label %join
join:
  %copy = load i32, ptr %union
  store i32 %copy, ptr %to
  ret void
}

; CHECK-LABEL: @read_in_part(
; CHECK: ret i8 0
define i8 @read_in_part(i32 %value, ptr %to) {
  %union = alloca i32
  store i32 %value, ptr %union
  store i8 0, ptr %union
  %copy = load i32, ptr %union
  store i32 %copy, ptr %to
  %low = load i8, ptr %union
  ret i8 %low
}

; CHECK-LABEL: @main(
@word = global i32 4660
define i32 @main() {
  call void @read_whole(ptr @word, ptr @word, i1 true)
  %result = load i32, ptr @word
  %status = icmp ne i32 %result, 4608
  %wide = zext i1 %status to i32
  ret i32 %wide
}
