; RUN: %opt -passes='my-versioning<force>' -my-debug=my-versioning -S %s -o %t.ll 2> %t.trace
; RUN: FileCheck %s --implicit-check-not=my- < %t.trace
; RUN: FileCheck %s --check-prefix=CODE < %t.ll
; RUN: %memory-alike

; One test shows that a loop's accesses miss its fields. The driver tries each overlap.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @look(ptr, i64) nounwind
declare void @disturb(ptr) nounwind
declare void @fail() noreturn nounwind

; CHECK: my-versioning: @rising: version the loop at %loop.fast for 1 overlaps
; CODE-LABEL: @rising(
; CODE: {{^}}loop.fast:
; CODE-NOT: ptr %s
; CODE: br i1 %more.fast
define void @rising(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: my-versioning: @falling: version the loop at %loop.fast for 1 overlaps
define void @falling(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %back = sub i64 0, %i
  %at = getelementptr i32, ptr %p, i64 %back
  store i32 7, ptr %at, align 1
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A load must not miss a store that has left the loop.
; CHECK: my-versioning: @read_only: version the loop at %loop.fast for 1 overlaps
define void @read_only(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %at = getelementptr i8, ptr %p, i64 %i
  %got = load i8, ptr %at
  %far = getelementptr i8, ptr %s, i64 8
  store i8 %got, ptr %far
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: my-versioning: @standing_still: version the loop at %loop.fast for 1 overlaps
define void @standing_still(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  store i16 7, ptr %p, align 1
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The trips bound a pointer that is not affine.
; CHECK: my-versioning: @varying_steps: version the loop at %loop.fast for 1 overlaps
define void @varying_steps(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %walk = phi ptr [ %p, %entry ], [ %at, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %is = trunc i32 %new to i1
  %by = select i1 %is, i64 3, i64 -1
  %at = getelementptr i8, ptr %walk, i64 %by
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; So does its own bound.
; CHECK: my-versioning: @up_to_an_end: version the loop at %loop.fast for 1 overlaps
define void @up_to_an_end(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %walk = phi i64 [ 0, %entry ], [ %on, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %bit = and i32 %new, 1
  %by = zext i32 %bit to i64
  %some = add nuw i64 %walk, %by
  %on = add nuw i64 %some, 1
  %at = getelementptr i8, ptr %p, i64 %walk
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %on, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: my-versioning: @masked: version the loop at %loop.fast for 1 overlaps
define void @masked(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %hash = mul i64 %i, %i
  %index = and i64 %hash, %n
  %at = getelementptr i16, ptr %p, i64 %index
  store i16 7, ptr %at, align 1
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The index wraps around in the seventh trip.
; CHECK: my-versioning: @narrow_index: version the loop at %loop.fast for 1 overlaps
define void @narrow_index(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %small = trunc i64 %i to i8
  %shifted = add i8 %small, -6
  %index = zext i8 %shifted to i64
  %base = getelementptr i8, ptr %p, i64 -200
  %at = getelementptr i8, ptr %base, i64 %index
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The bound is a field too.
; CHECK: my-versioning: @bound_in_memory: version the loop at %loop.fast for 1 overlaps
define void @bound_in_memory(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 9, ptr %at
  %length = load i8, ptr %s
  %end = zext i8 %length to i64
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The length is invariant only in the fast copy. Its test joins the same chain, so there are two loops.
; CHECK: my-versioning: @with_a_check: version the loop at %loop.fast for 1 overlaps
; CODE-LABEL: @with_a_check(
; CODE-NOT: fast.fast
; CODE: {{^}}loop.fast:
; CODE-NOT: br i1 %fits
; CODE: br i1 %more.fast
; CHECK: my-versioning: @with_a_check: version the loop at %loop.fast for 1 checks
define void @with_a_check(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %length = load i8, ptr %s
  %end = zext i8 %length to i64
  %fits = icmp ult i64 %i, %end
  br i1 %fits, label %passed, label %fail
passed:
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 9, ptr %at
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

; CHECK: my-versioning: @unbounded: {{.*}} its addresses cannot be bounded before the loop
; CODE-LABEL: @unbounded(
; CODE-NOT: fast
; CODE: ret void
define void @unbounded(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %square = mul i64 %i, %i
  %at = getelementptr i8, ptr %p, i64 %square
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: my-versioning: @no_count: {{.*}} its addresses cannot be bounded before the loop
define void @no_count(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %at = getelementptr i8, ptr %p, i64 %i
  %square = mul i64 %i, %i
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %square, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An index into the struct itself is likely to hit the field.
; CODE-LABEL: @same_object(
; CODE-NOT: fast
; CODE: ret void
define void @same_object(ptr %s, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %at = getelementptr i8, ptr %s, i64 %i
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CODE-LABEL: @sanitized(
; CODE-NOT: fast
; CODE: ret void
define void @sanitized(ptr %s, ptr %p, i64 %n) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  store i8 7, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
