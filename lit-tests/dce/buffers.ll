; REQUIRES: x86-64
; RUN: %opt -passes=my-dce -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: lli %t

target triple = "x86_64-pc-linux-gnu"

declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="malloc"

; CHECK-LABEL: @feeds_itself(
; CHECK-NEXT: ret i32 7
define i32 @feeds_itself(i64 %i) {
  %counts = alloca [8 x i32]
  call void @llvm.lifetime.start.p0(i64 -1, ptr %counts)
  call void @llvm.memset.p0.i64(ptr %counts, i8 0, i64 32, i1 false)
  %at = getelementptr i32, ptr %counts, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 1
  store i32 %new, ptr %at
  ret i32 7
}

; CHECK-LABEL: @on_the_heap(
; CHECK-NEXT: @malloc
; CHECK-NEXT: @free
define i32 @on_the_heap() {
  %block = call ptr @malloc(i64 8)
  store i32 1, ptr %block
  %old = load i32, ptr %block
  %second = getelementptr i8, ptr %block, i64 4
  store i32 %old, ptr %second
  call void @free(ptr %block)
  ret i32 7
}

; A live read of the second buffer wakes the copy, and that the first buffer's writes.
; CHECK-LABEL: @read_through_a_copy(
; CHECK: store i32 5
; CHECK: memcpy
define i32 @read_through_a_copy() {
  %first = alloca i32
  %second = alloca i32
  store i32 5, ptr %first
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 4, i1 false)
  %result = load i32, ptr %second
  ret i32 %result
}

; CHECK-LABEL: @may_go_elsewhere(
; CHECK: store i32 9
define i32 @may_go_elsewhere(i1 %c, ptr %other) {
  %local = alloca i32
  %either = select i1 %c, ptr %local, ptr %other
  store i32 9, ptr %either
  ret i32 0
}

define i32 @peek(ptr %p) {
  %value = load i32, ptr %p
  ret i32 %value
}

; CHECK-LABEL: @escapes(
; CHECK: store i32 3
; CHECK: store volatile
define i32 @escapes() {
  %local = alloca i32
  %watched = alloca i32
  store i32 3, ptr %local
  store volatile i32 4, ptr %watched
  %result = call i32 @peek(ptr %local)
  ret i32 %result
}

@cell = global i32 0

define i32 @main() {
  %got1 = call i32 @feeds_itself(i64 2)
  %bad1 = icmp ne i32 %got1, 7
  %got2 = call i32 @on_the_heap()
  %bad2 = icmp ne i32 %got2, 7
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @read_through_a_copy()
  %bad3 = icmp ne i32 %got3, 5
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @may_go_elsewhere(i1 false, ptr @cell)
  %bad4 = icmp ne i32 %got4, 0
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @peek(ptr @cell)
  %bad5 = icmp ne i32 %got5, 9
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @escapes()
  %bad6 = icmp ne i32 %got6, 3
  %any6 = or i1 %any5, %bad6
  %status = zext i1 %any6 to i32
  ret i32 %status
}
