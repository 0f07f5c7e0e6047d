; RUN: %opt -passes=my-sroa -S %s | FileCheck %s --check-prefixes=CHECK,OURS
; RUN: %if llvm22 %{ opt -passes=sroa -S %s | FileCheck %s --check-prefixes=CHECK,LLVM %}
; RUN: lli %s
; RUN: %opt -passes=my-sroa %s | lli

; Allocas that are loaded and stored whole.

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

; CHECK-LABEL: @sum_below(
; CHECK-NOT: alloca
; CHECK: loop:
; CHECK-COUNT-2: = phi i32
; CHECK-NOT: {{= phi|load|store}}
; CHECK: ret i32
define i32 @sum_below(i32 %n) {
entry:
  %i = alloca i32
  %sum = alloca i32
  store i32 0, ptr %i
  store i32 0, ptr %sum
  br label %loop
loop:
  %counter = load i32, ptr %i
  %so_far = load i32, ptr %sum
  %more = add i32 %so_far, %counter
  store i32 %more, ptr %sum
  %next = add i32 %counter, 1
  store i32 %next, ptr %i
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = load i32, ptr %sum
  ret i32 %result
}

; All accesses are in one block, but the load sees the previous trip's store.
; CHECK-LABEL: @previous_trip(
; CHECK: [[LAST:%.*]] = phi i32 {{.*}}[ %i, %loop ]
; CHECK: ret i32 [[LAST]]
define i32 @previous_trip(i32 %n) {
entry:
  %last = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = load i32, ptr %last
  store i32 %i, ptr %last
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %before
}

; Promoting each pointer reveals what the next one points to.
; CHECK-LABEL: @pointer_chain(
; CHECK-NEXT: ret i32 %x
define i32 @pointer_chain(i32 %x) {
  %value = alloca i32
  %pointer = alloca ptr
  %holder = alloca { i64, ptr }
  %field = getelementptr i8, ptr %holder, i64 8
  store ptr %value, ptr %pointer
  store ptr %pointer, ptr %field
  %outer = load ptr, ptr %field
  %inner = load ptr, ptr %outer
  store i32 %x, ptr %inner
  %result = load i32, ptr %value
  ret i32 %result
}

; The stored value may be poison, so it cannot stand for the unwritten path.
; CHECK-LABEL: @maybe_written(
; OURS: phi i32 [ undef, %entry ], [ %x, %write ]
; LLVM: phi i32 [ %x, %write ], [ undef, %entry ]
define i32 @maybe_written(i1 %set, i32 %x) {
entry:
  %slot = alloca i32
  br i1 %set, label %write, label %join
write:
  store i32 %x, ptr %slot
  br label %join
join:
  %result = load i32, ptr %slot
  ret i32 %result
}

; A value that is known not to be poison can.
; CHECK-LABEL: @maybe_written_noundef(
; CHECK-NOT: phi
; CHECK: ret i32 %x
define i32 @maybe_written_noundef(i1 %set, i32 noundef %x) {
entry:
  %slot = alloca i32
  br i1 %set, label %write, label %join
write:
  store i32 %x, ptr %slot
  br label %join
join:
  %result = load i32, ptr %slot
  ret i32 %result
}

; Nothing is carried round a loop that begins the variable's life afresh.
; CHECK-LABEL: @fresh_each_trip(
; CHECK: loop:
; LLVM-NEXT: phi
; OURS-NOT: phi
; CHECK: write:
define void @fresh_each_trip(i1 %set, i1 %again, ptr %out) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(i64 -1, ptr %slot)
  br i1 %set, label %write, label %join
write:
  %x = load volatile i32, ptr %out
  store i32 %x, ptr %slot
  br label %join
join:
  %seen = load i32, ptr %slot
  store volatile i32 %seen, ptr %out
  call void @llvm.lifetime.end.p0(i64 -1, ptr %slot)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @non_null_is_kept(
; CHECK-NEXT: [[HOLDS:%.*]] = icmp ne ptr %p, null
; CHECK-NEXT: call void @llvm.assume(i1 [[HOLDS]])
; CHECK-NEXT: ret ptr %p
define ptr @non_null_is_kept(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %result = load ptr, ptr %slot, !nonnull !{}, !noundef !{}
  ret ptr %result
}

; Without !noundef a null is only poison, and to assume otherwise would be undefined.
; CHECK-LABEL: @non_null_alone_is_dropped(
; CHECK-NEXT: ret ptr %p
define ptr @non_null_alone_is_dropped(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %result = load ptr, ptr %slot, !nonnull !{}
  ret ptr %result
}

; CHECK-LABEL: @hint_is_dropped(
; CHECK-NEXT: call void @llvm.assume(i1 true) [ "ignore"
; CHECK-NEXT: ret i32 %x
define i32 @hint_is_dropped(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i64 4) ]
  %result = load i32, ptr %slot
  ret i32 %result
}

define void @increment(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

; CHECK-LABEL: @escapes(
; CHECK: alloca i32
; CHECK: load i32
define i32 @escapes(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @increment(ptr %slot)
  %result = load i32, ptr %slot
  ret i32 %result
}

define i32 @main() {
  %got1 = call i32 @sum_below(i32 5)
  %bad1 = icmp ne i32 %got1, 10
  %got2 = call i32 @previous_trip(i32 5)
  %bad2 = icmp ne i32 %got2, 3
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @pointer_chain(i32 7)
  %bad3 = icmp ne i32 %got3, 7
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @maybe_written(i1 true, i32 8)
  %bad4 = icmp ne i32 %got4, 8
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @hint_is_dropped(i32 2)
  %bad5 = icmp ne i32 %got5, 2
  %any5 = or i1 %any4, %bad5
  %got6 = call i32 @escapes(i32 8)
  %bad6 = icmp ne i32 %got6, 9
  %any6 = or i1 %any5, %bad6
  %status = zext i1 %any6 to i32
  ret i32 %status
}
