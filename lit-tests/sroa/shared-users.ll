; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli

; One rewrite replaces an instruction that another has planned on.

target datalayout = "e-i64:64-n8:16:32:64"

@cell = global i64 u0x500000002
@link = global ptr @cell

define void @peek(ptr readonly nocapture %p) {
  ret void
}

; The first load is the second's pointer, and the third's condition.
; CHECK-LABEL: @load_feeds_choice(
; CHECK-NOT: alloca
; CHECK: ret i64
define i64 @load_feeds_choice(i1 %c, i1 %d) {
  %local = alloca { ptr, i64, i1 }
  %number = getelementptr i8, ptr %local, i64 8
  %flag = getelementptr i8, ptr %local, i64 16
  store ptr @cell, ptr %local
  store i64 9, ptr %number
  store i1 %d, ptr %flag
  %first = select i1 %c, ptr %local, ptr @link
  %pointer = load ptr, ptr %first
  %second = select i1 %c, ptr %flag, ptr @cell
  %condition = load i1, ptr %second
  %third = select i1 %condition, ptr %number, ptr %pointer
  %result = load i64, ptr %third
  ret i64 %result
}

; The load behind the select is cut for the sake of %halves, while %shared has to stay.
; CHECK-LABEL: @copy_from_a_shared_alloca(
; CHECK: %shared = alloca
; CHECK-NOT: alloca
; CHECK: ret i32
define i32 @copy_from_a_shared_alloca(i1 %c, i64 %x) {
  %shared = alloca i64
  %halves = alloca { i32, i32 }, align 8
  store i64 %x, ptr %shared
  call void @peek(ptr %shared)
  %chosen = select i1 %c, ptr %shared, ptr @cell
  %both = load i64, ptr %chosen
  store i64 %both, ptr %halves
  %second = getelementptr i8, ptr %halves, i64 4
  %low = load i32, ptr %halves
  %high = load i32, ptr %second
  %sum = add i32 %low, %high
  ret i32 %sum
}

define i32 @main() {
  %got1 = call i64 @load_feeds_choice(i1 true, i1 true)
  %bad1 = icmp ne i64 %got1, 9
  %got2 = call i64 @load_feeds_choice(i1 true, i1 false)
  %bad2 = icmp ne i64 %got2, u0x500000002
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @copy_from_a_shared_alloca(i1 true, i64 u0x100000003)
  %bad3 = icmp ne i32 %got3, 4
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @copy_from_a_shared_alloca(i1 false, i64 0)
  %bad4 = icmp ne i32 %got4, 7
  %any4 = or i1 %any3, %bad4
  %status = zext i1 %any4 to i32
  ret i32 %status
}
