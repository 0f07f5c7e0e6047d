; RUN: %opt -passes=my-arguments -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; Parameters that must stay copies, though they are only read.

declare ptr @llvm.ptr.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)

; A pointer would take a register on which a variadic argument counts.
; CHECK: @variadic(ptr byval
define internal i32 @variadic(ptr byval(i64) align 8 %s, ...) nosync memory(argmem: read) {
  %value = load i32, ptr %s
  ret i32 %value
}

; Only the target knows how the copy is aligned.
; CHECK: @unaligned(ptr byval
define internal i32 @unaligned(ptr byval(i64) %s) nosync memory(argmem: read) {
  %value = load i32, ptr %s
  ret i32 %value
}

; The original may change afterwards.
; CHECK: @invariant(ptr byval
define internal i32 @invariant(ptr byval(i64) align 8 %s) nosync memory(argmem: read) {
  %value = load i32, ptr %s, !invariant.load !{}
  ret i32 %value
}

; Its address is handed on by an intrinsic.
; CHECK: @annotated(ptr byval
define internal i32 @annotated(ptr byval(i64) align 8 %s) nosync memory(argmem: read) {
  %value = load i32, ptr %s
  ret i32 %value
}

; Without its tail call, the recursion would fill the stack.
; CHECK: @spins(ptr byval
define internal tailcc i32 @spins(ptr byval(i64) align 8 %s) nosync memory(argmem: read) {
  %value = tail call tailcc i32 @spins(ptr byval(i64) align 8 %s)
  ret i32 %value
}

; These wait for another thread, which may write the original. They only look like the library's.
; CHECK: @stat(ptr byval
define internal i32 @stat(ptr byval(i64) align 8 %s, ptr %turn) memory(argmem: readwrite) {
  %seen = load atomic i32, ptr %turn acquire, align 4
  %value = load i32, ptr %s
  ret i32 %value
}

; CHECK: @releases(ptr byval
define internal i32 @releases(ptr byval(i64) align 8 %s, ptr allocptr %turn) memory(argmem: readwrite) allockind("free") {
  %seen = load atomic i32, ptr %turn acquire, align 4
  %value = load i32, ptr %s
  ret i32 %value
}

@shared = global i64 0
@turn = global i32 0

define void @waits() {
  call i32 @stat(ptr byval(i64) align 8 @shared, ptr @turn)
  call i32 @releases(ptr byval(i64) align 8 @shared, ptr @turn)
  ret void
}

; Its calling convention demands the copy.
; CHECK: @interrupt(ptr byval
define internal x86_intrcc void @interrupt(ptr byval(i64) align 8 %s) nosync memory(argmem: read) {
  %value = load i32, ptr %s
  ret void
}

define ptr @caller(ptr %p) {
  call x86_intrcc void @interrupt(ptr byval(i64) align 8 %p)
  call i32 (ptr, ...) @variadic(ptr byval(i64) align 8 %p, i64 1)
  call i32 @unaligned(ptr byval(i64) %p)
  call i32 @invariant(ptr byval(i64) align 8 %p)
  call i32 @annotated(ptr byval(i64) align 8 %p)
  call tailcc i32 @spins(ptr byval(i64) align 8 %p)
  %address = call ptr @llvm.ptr.annotation.p0.p0(ptr @annotated, ptr null, ptr null, i32 0, ptr null)
  ret ptr %address
}
