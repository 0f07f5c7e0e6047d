; RUN: %opt -passes=my-sroa -S %s | FileCheck %s

; The original of a copy may be gone, or written, in ways that alias analysis does not report.

declare void @use(ptr)
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: @stack_is_released(
; CHECK: memcpy
define i32 @stack_is_released(i64 %i, i64 %n) {
  %copy = alloca [8 x i32]
  %mark = call ptr @llvm.stacksave.p0()
  %original = alloca i32, i64 %n
  call void @use(ptr %original)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %original, i64 32, i1 false)
  tail call void @llvm.stackrestore.p0(ptr %mark)
  %at = getelementptr inbounds i32, ptr %copy, i64 %i
  %result = load i32, ptr %at
  ret i32 %result
}

; By the second return the original has been written. The copy has not, and so is still defined.
; CHECK-LABEL: @returns_twice(
; CHECK: memcpy
define i32 @returns_twice(i64 %i, ptr %context) {
entry:
  %copy = alloca [8 x i32]
  %original = alloca [8 x i32]
  %own = getelementptr inbounds i32, ptr %original, i64 %i
  store i32 3, ptr %own
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %original, i64 32, i1 false)
  %again = call i32 @setjmp(ptr %context)
  %is.first = icmp eq i32 %again, 0
  br i1 %is.first, label %first, label %second
first:
  store i32 99, ptr %own
  call void @use(ptr %context)
  ret i32 0
second:
  %at = getelementptr inbounds i32, ptr %copy, i64 %i
  %result = load i32, ptr %at
  ret i32 %result
}
