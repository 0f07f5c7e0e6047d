; RUN: %opt -passes=my-sroa -S %s | FileCheck %s
; RUN: %if llvm22 %{ opt -passes=sroa -S %s | FileCheck %s %}
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli

; An alloca that others read keeps its stores, but its own loads go.

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

@leaked = global ptr null

define i32 @peek(ptr readonly nocapture %p) {
  %value = load i32, ptr %p
  ret i32 %value
}

define void @remember(ptr readonly %p) {
  store ptr %p, ptr @leaked
  ret void
}

define void @overwrite() {
  %p = load ptr, ptr @leaked
  store i32 50, ptr %p
  ret void
}

; CHECK-LABEL: @read_by_a_call(
; CHECK: store i32 %x, ptr %slot
; CHECK-NOT: load
; CHECK: add i32 %seen, %x
define i32 @read_by_a_call(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %seen = call i32 @peek(ptr %slot)
  %own = load i32, ptr %slot
  %sum = add i32 %seen, %own
  ret i32 %sum
}

; CHECK-LABEL: @read_at_any_index(
; CHECK: %any = load i32
; CHECK-NEXT: add i32 %any, 20
define i32 @read_at_any_index(i64 %i) {
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 1, ptr %pair
  store i32 20, ptr %second
  %element = getelementptr i32, ptr %pair, i64 %i
  %any = load i32, ptr %element
  %own = load i32, ptr %second
  %sum = add i32 %any, %own
  ret i32 %sum
}

; The call writes nothing, but it keeps the pointer for one that does.
; CHECK-LABEL: @captured_stays(
; CHECK: load i32, ptr %slot
define i32 @captured_stays() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @remember(ptr %slot)
  call void @overwrite()
  %result = load i32, ptr %slot
  ret i32 %result
}

; CHECK-LABEL: @partly_overwritten_stays(
; CHECK: load i32, ptr %slot
define i32 @partly_overwritten_stays() {
  %slot = alloca i32
  store i32 u0x0101, ptr %slot
  store i8 0, ptr %slot
  call i32 @peek(ptr %slot)
  %result = load i32, ptr %slot
  ret i32 %result
}

; CHECK-LABEL: @never_written(
; CHECK: ret i32 undef
define i32 @never_written() {
  %slot = alloca i32
  call i32 @peek(ptr %slot)
  %result = load i32, ptr %slot
  ret i32 %result
}

define i32 @main() {
  %got1 = call i32 @read_by_a_call(i32 4)
  %bad1 = icmp ne i32 %got1, 8
  %got2 = call i32 @read_at_any_index(i64 0)
  %bad2 = icmp ne i32 %got2, 21
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @captured_stays()
  %bad3 = icmp ne i32 %got3, 50
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @partly_overwritten_stays()
  %bad4 = icmp ne i32 %got4, u0x0100
  %any4 = or i1 %any3, %bad4
  %status = zext i1 %any4 to i32
  ret i32 %status
}
