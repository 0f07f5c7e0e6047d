; RUN: %opt -passes='my-checks<force>,my-versioning<force>' -my-debug=my-checks,my-versioning -S %s -o %t.ll 2> %t.trace
; RUN: FileCheck %s --implicit-check-not=my- < %t.trace
; RUN: FileCheck %s --check-prefix=CODE < %t.ll
; RUN: %checks-alike

; Tests before a loop take the place of its checks. The runs fail in the first trip, in a middle one
; and in the last, with bounds at both ends of the type.

declare void @note(i8 zeroext) nounwind
declare void @fail(i8 zeroext, i8 zeroext) noreturn

@length = global i8 0
@other = global i8 0

; CHECK: my-versioning: @rising: version the loop at %loop for 1 checks
; CODE-LABEL: @rising(
; CODE: loop.fast:
; CODE-NOT: br i1
; CODE: call void @note
; CODE: {{^}}loop:
; CODE: br i1 %ok, label %body, label %fail1
define void @rising(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @falling: version the loop at %loop for 1 checks
define void @falling(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %at = add i8 %i, -1
  %ok = icmp ult i8 %at, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, -1
  %again = icmp ugt i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; CHECK: my-versioning: @signed_up_to: version the loop at %loop for 1 checks
define void @signed_up_to(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp sle i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp sle i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @away_from_its_bound: version the loop at %loop for 1 checks
define void @away_from_its_bound(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp sgt i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @stride_until_equal: version the loop at %loop for 1 checks
define void @stride_until_equal(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 3
  %again = icmp ne i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @stride_that_may_wrap: version the loop at %loop for 1 checks
define void @stride_that_may_wrap(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ne i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 5
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @step_at_run_time: version the loop at %loop for 1 checks
define void @step_at_run_time(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %i, 200
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, %len
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @scaled_and_extended: version the loop at %loop for 1 checks
define void @scaled_and_extended(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %row = mul i8 %i, %len
  %at = add i8 %row, -100
  %wide = sext i8 %at to i32
  %ok = icmp ult i32 %wide, 120
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; CHECK: my-versioning: @sum_must_not_wrap: version the loop at %loop for 1 checks
define void @sum_must_not_wrap(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %end = add i8 %i, %len
  %ok = icmp uge i8 %end, %i
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %end)
  unreachable
}

; CHECK: my-versioning: @overflow_trap: version the loop at %loop for 1 checks
define void @overflow_trap(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 %len)
  %bad = extractvalue { i8, i1 } %pair, 1
  %ok = xor i1 %bad, true
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; What is left of the loop as it was fails in its first trip.
; CHECK: my-versioning: @invariant: version the loop at %loop for 1 checks
; CODE-LABEL: @invariant(
; CODE: {{^}}loop:
; CODE-NOT: label %loop
; CODE: {{^}}}
define void @invariant(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %from, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @exit_comes_first: version the loop at %loop for 1 checks
define void @exit_comes_first(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %test, label %done
test:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @nest: version the loop at %outer for 1 checks
define void @nest(i8 %len, i8 %width, i8 %height) {
entry:
  br label %outer
outer:
  %y = phi i8 [ 0, %entry ], [ %y.next, %latch ]
  %row = mul i8 %y, %width
  br label %loop
loop:
  %x = phi i8 [ 0, %outer ], [ %x.next, %body ]
  %at = add i8 %row, %x
  %ok = icmp ult i8 %at, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %at)
  %x.next = add i8 %x, 1
  %again = icmp ult i8 %x.next, %width
  br i1 %again, label %loop, label %latch
latch:
  %y.next = add i8 %y, 1
  %more = icmp ult i8 %y.next, %height
  br i1 %more, label %outer, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; The inner loop's count is known only within the outer one.
; CHECK: my-versioning: @triangle: version the loop at %loop for 1 checks
define void @triangle(i8 %len, i8 %width, i8 %height) {
entry:
  br label %outer
outer:
  %y = phi i8 [ 0, %entry ], [ %y.next, %latch ]
  %row = mul i8 %y, %width
  br label %loop
loop:
  %x = phi i8 [ 0, %outer ], [ %x.next, %body ]
  %at = add i8 %row, %x
  %ok = icmp ult i8 %at, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %at)
  %x.next = add i8 %x, 1
  %again = icmp ult i8 %x.next, %y
  br i1 %again, label %loop, label %latch
latch:
  %y.next = add i8 %y, 1
  %more = icmp ult i8 %y.next, %height
  br i1 %more, label %outer, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; The fast copy has one test for both, and hands over to the loop as it was.
; CHECK: my-versioning: @no_count: version the loop at %loop for 2 checks
; CODE-LABEL: @no_count(
; CODE: @llvm.umin
define void @no_count(i8 %first, i8 %second, i8 %key) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %ok = icmp ne i8 %i, %first
  br i1 %ok, label %between, label %fail1
between:
  call void @note(i8 %i)
  %at = add i8 %i, 2
  %also = icmp ult i8 %at, %second
  br i1 %also, label %body, label %fail2
body:
  %next = add i8 %i, 1
  %square = mul i8 %next, %next
  %again = icmp ne i8 %square, %key
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %at)
  unreachable
}

; CHECK: my-versioning: @ring: version the loop at %loop for 1 checks
define void @ring(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %at = phi i8 [ %from, %entry ], [ %at.next, %body ]
  %ok = icmp ult i8 %at, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %at)
  %after = add i8 %at, 1
  %wraps = icmp eq i8 %after, %len
  %at.next = select i1 %wraps, i8 0, i8 %after
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; CHECK: my-versioning: @ring_that_wraps_late: {{.*}} since it depends on a variable that does not move by fixed steps
define void @ring_that_wraps_late(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %at = phi i8 [ %from, %entry ], [ %at.next, %body ]
  %ok = icmp ult i8 %at, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %at)
  %after = add i8 %at, 1
  %wraps = icmp ugt i8 %after, %len
  %at.next = select i1 %wraps, i8 0, i8 %after
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; CHECK: my-versioning: @length_in_memory: version the loop at %loop for 1 checks
define void @length_in_memory(i8 %from, i8 %n, i8 %len) {
entry:
  store i8 %len, ptr @length
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %now = load i8, ptr @length
  %ok = icmp ult i8 %i, %now
  br i1 %ok, label %body, label %fail1
body:
  store i8 %i, ptr @other
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  call void @note(i8 %i)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @length_overwritten: {{.*}} since it depends on a load, whose memory a store may change
define void @length_overwritten(i8 %from, i8 %n, i8 %len) {
entry:
  store i8 %len, ptr @length
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %now = load i8, ptr @length
  %ok = icmp ult i8 %i, %now
  br i1 %ok, label %body, label %fail1
body:
  store i8 %i, ptr @length
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  call void @note(i8 %i)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @length_from_another_thread: {{.*}} since it depends on a load, whose memory an instruction may change
define void @length_from_another_thread(i8 %from, i8 %n, i8 %len) {
entry:
  store i8 %len, ptr @length
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %now = load i8, ptr @length
  %ok = icmp ult i8 %i, %now
  br i1 %ok, label %body, label %fail1
body:
  %seen = load atomic i8, ptr @other acquire, align 1
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  call void @note(i8 %i)
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; The load waits for the test that guards it.
; CHECK: my-versioning: @load_behind_a_check: version the loop at %loop for 2 checks
; CODE-LABEL: @load_behind_a_check(
; CODE-NOT: load i8
; CODE: br i1
; CODE: load i8, ptr %p
; CODE: loop.fast:
define void @load_behind_a_check(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne ptr %p, null
  br i1 %go, label %test, label %fail1
test:
  %now = load i8, ptr %p
  %ok = icmp ult i8 %i, %now
  br i1 %ok, label %body, label %fail2
body:
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %i)
  unreachable
}

; CHECK: my-versioning: @load_that_might_trap: {{.*}} since it depends on the result of a call
; CHECK: my-versioning: @load_that_might_trap: {{.*}} since it depends on a load that might trap before the loop
define void @load_that_might_trap(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = call i1 @is_valid(i8 %i)
  br i1 %go, label %test, label %fail1
test:
  %now = load i8, ptr %p
  %ok = icmp ult i8 %i, %now
  br i1 %ok, label %body, label %fail2
body:
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
fail2:
  call void @fail(i8 2, i8 %i)
  unreachable
}

; Only the slow path changes the capacity.
; CHECK: my-versioning: @within_capacity: version the loop at %loop for 1 checks
define void @within_capacity(i8 %from, i8 %n, i8 %len) {
entry:
  store i8 %len, ptr @length
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %capacity = load i8, ptr @length
  %full = icmp eq i8 %i, %capacity
  br i1 %full, label %grow, label %body
grow:
  call void @note(i8 %i)
  %more = add i8 %capacity, 4
  store i8 %more, ptr @length
  br label %body
body:
  store i8 %i, ptr @other
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @capacity_changes(i8 %from, i8 %n, i8 %len) {
entry:
  store i8 %len, ptr @length
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %capacity = load i8, ptr @length
  %full = icmp eq i8 %i, %capacity
  br i1 %full, label %grow, label %body
grow:
  call void @note(i8 %i)
  %more = add i8 %capacity, 4
  store i8 %more, ptr @length
  br label %body
body:
  store i8 %i, ptr @length
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A test for all trips would always fail.
; CHECK: my-versioning: @guarded_by_its_counter: {{.*}} since a condition on a counter keeps it from some iterations
define void @guarded_by_its_counter(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ne i8 %i, 0
  br i1 %inside, label %test, label %body
test:
  %at = add i8 %i, -1
  %ok = icmp ult i8 %at, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; CHECK: my-versioning: @convergent: {{.*}} since a call to @note may not be copied
define void @convergent(i8 %from, i8 %n, i8 %len) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  call void @note(i8 0) convergent
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK: my-versioning: @sanitized: {{.*}} since the function is optimised for size, or sanitized
define void @sanitized(i8 %from, i8 %n, i8 %len) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

define i1 @is_valid(i8 %i) memory(none) nounwind willreturn {
  %valid = icmp ne i8 %i, 9
  ret i1 %valid
}

declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
