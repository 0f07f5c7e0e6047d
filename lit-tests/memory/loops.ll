; RUN: %opt -passes='my-memory<force>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %memory-alike

; Fields in registers throughout a loop.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @look(ptr, i64) nounwind
declare void @disturb(ptr) nounwind
declare void @fail() noreturn nounwind

; The field is written back before the call that may see it, and read again after.
; CHECK-LABEL: @round_a_call(
; CHECK: load i32, ptr %s
; CHECK: {{^}}loop:
; CHECK-NOT: {{load|store}}
; CHECK: {{^}}rare:
; CHECK-NEXT: store i32 %new, ptr %s
; CHECK-NEXT: call void @disturb
; CHECK-NEXT: load i32, ptr %s
define void @round_a_call(ptr noalias dereferenceable(16) align 8 %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  call void @disturb(ptr %s)
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The call may free the struct, as `delete this` does, and the loop may end before it touches that again.
; CHECK-LABEL: @maybe_freed(
; CHECK: {{^}}loop:
; CHECK: load i32, ptr %s
; CHECK: store i32 %new, ptr %s
; CHECK: {{^}}latch:
define void @maybe_freed(ptr dereferenceable(16) align 8 %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  call void @disturb(ptr %s)
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No trip may store, and then nothing after the loop may.
; CHECK-LABEL: @conditional(
; CHECK: {{^}}rare:
; CHECK-NOT: store
; CHECK: {{^}}latch:
; CHECK: br i1 %more
; CHECK: br i1 %{{.*}}, label %[[SET:.*]], label
; CHECK: {{^}}[[SET]]:
; CHECK-NEXT: store i32
define void @conditional(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  %narrow = trunc i64 %i to i32
  store i32 %narrow, ptr %s
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An access of a later field shows that the earlier ones exist.
; CHECK-LABEL: @shown_to_exist(
; CHECK: load i32, ptr %s
; CHECK: {{^}}loop:
; CHECK-NOT: load i32, ptr %s
; CHECK: ret void
define void @shown_to_exist(ptr %s, ptr %p, i64 %n) {
entry:
  %far = getelementptr inbounds i8, ptr %s, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i32 0, ptr %far
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  %got = load i32, ptr %s
  store i32 %got, ptr %far
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; But not the other way round.
; CHECK-LABEL: @beyond_what_is_shown(
; CHECK: {{^}}rare:
; CHECK-NEXT: load i32, ptr %far
define void @beyond_what_is_shown(ptr %s, ptr %p, i64 %n) {
entry:
  %far = getelementptr inbounds i8, ptr %s, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i32 0, ptr %s
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  %got = load i32, ptr %far
  store i32 %got, ptr %s
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Nor if its address may have left the object.
; CHECK-LABEL: @not_inbounds(
; CHECK: {{^}}rare:
; CHECK-NEXT: load i32, ptr %s
define void @not_inbounds(ptr %s, ptr %p, i64 %n) {
entry:
  %far = getelementptr i8, ptr %s, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i32 0, ptr %far
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  %got = load i32, ptr %s
  store i32 %got, ptr %far
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A device may look whenever a volatile access is made.
; CHECK-LABEL: @before_a_volatile(
; CHECK: {{^}}rare:
; CHECK-NEXT: store i32 %new, ptr %s
; CHECK-NEXT: load volatile
define void @before_a_volatile(ptr dereferenceable(16) align 8 %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  %seen = load volatile i8, ptr %p
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; So may another thread after a fence.
; CHECK-LABEL: @before_a_fence(
; CHECK: {{^}}rare:
; CHECK-NEXT: store i32 %new, ptr %s
; CHECK-NEXT: fence
define void @before_a_fence(ptr dereferenceable(16) align 8 %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  fence release
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @before_a_read_of_a_part(
; CHECK: {{^}}rare:
; CHECK-NEXT: store i32 %new, ptr %s
; CHECK-NEXT: load i8
define void @before_a_read_of_a_part(ptr dereferenceable(16) align 8 %s, ptr %p, i64 %n) {
entry:
  %far = getelementptr inbounds i8, ptr %s, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %bits = and i64 %i, 3
  %is = icmp eq i64 %bits, 2
  br i1 %is, label %rare, label %join
rare:
  %part = load i8, ptr %s
  store i8 %part, ptr %far
  br label %join
join:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @before_a_failure(
; CHECK-NOT: {{^}}fail:
; CHECK: {{^}}loop:
; CHECK-NOT: store
; CHECK: br i1 %is, label %[[OUT:.*]], label %passed
; CHECK: {{^}}[[OUT]]:
; CHECK-NEXT: store i32 %new, ptr %s
define void @before_a_failure(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %is = icmp eq i64 %i, 5
  br i1 %is, label %fail, label %passed
passed:
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
fail:
  call void @fail()
  unreachable
}

; A phi that holds the field already is used again.
; CHECK-LABEL: @carried_already(
; CHECK: {{^}}loop:
; CHECK-NEXT: %i = phi
; CHECK-NEXT: %old = phi
; CHECK-NEXT: %new = add
; CHECK-NEXT: br label
define void @carried_already(ptr %s, ptr %p, i64 %n) {
entry:
  %first = load i32, ptr %s
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = phi i32 [ %first, %entry ], [ %new, %latch ]
  %new = add i32 %old, 3
  store i32 %new, ptr %s
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @dead_after_the_loop(
; CHECK: {{^}}loop:
; CHECK-NOT: ptr %local
; CHECK: ret void
define void @dead_after_the_loop(ptr %s, ptr %p, i64 %n) {
entry:
  %local = alloca i32
  store i32 1, ptr %local
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %local
  %new = mul i32 %old, 3
  store i32 %new, ptr %local
  %at = getelementptr i8, ptr %p, i64 %i
  store i32 %new, ptr %at, align 1
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK: {{^}}loop:
; CHECK: load i32, ptr %s
; CHECK: store i32 %new, ptr %s
; CHECK: {{^}}latch:
define void @sanitized(ptr %s, ptr %p, i64 %n) sanitize_thread {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
