; RUN: %opt -passes=my-checks -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %checks-alike

; Checks that cannot fail go, and their neighbours that can stay. `optsize` keeps loops from being copied.

declare void @note(i8 zeroext) nounwind
declare void @fail(i8 zeroext, i8 zeroext) noreturn

; CHECK-LABEL: @bisection(
; CHECK-NOT: @fail
; CHECK: {{^}}}
define void @bisection(i8 %len, i8 %key, i8 %c) optsize {
entry:
  %any = icmp ne i8 %len, 0
  br i1 %any, label %loop, label %done
loop:
  %low = phi i8 [ 0, %entry ], [ %low.next, %body ]
  %high = phi i8 [ %len, %entry ], [ %high.next, %body ]
  %width = sub i8 %high, %low
  %half = lshr i8 %width, 1
  %middle = add i8 %low, %half
  %ok = icmp ult i8 %middle, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %middle)
  %left = icmp ugt i8 %middle, %key
  %above = add i8 %middle, 1
  %low.next = select i1 %left, i8 %low, i8 %above
  %high.next = select i1 %left, i8 %middle, i8 %high
  %again = icmp ult i8 %low.next, %high.next
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %middle)
  unreachable
}

; With `low <= high` the middle may be the length.
; CHECK-LABEL: @bisection_too_long(
; CHECK: @fail(i8 1
define void @bisection_too_long(i8 %len, i8 %key, i8 %c) optsize {
entry:
  %any = icmp ne i8 %len, 0
  br i1 %any, label %loop, label %done
loop:
  %low = phi i8 [ 0, %entry ], [ %low.next, %body ]
  %high = phi i8 [ %len, %entry ], [ %high.next, %body ]
  %width = sub i8 %high, %low
  %half = lshr i8 %width, 1
  %middle = add i8 %low, %half
  %ok = icmp ult i8 %middle, %len
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %middle)
  %left = icmp ugt i8 %middle, %key
  %above = add i8 %middle, 1
  %low.next = select i1 %left, i8 %low, i8 %above
  %high.next = select i1 %left, i8 %middle, i8 %high
  %again = icmp ule i8 %low.next, %high.next
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %middle)
  unreachable
}

; CHECK-LABEL: @trailing_index(
; CHECK-NOT: @fail
; CHECK: {{^}}}
define void @trailing_index(i8 %len, i8 %mask, i8 %c) optsize {
entry:
  %any = icmp ne i8 %len, 0
  br i1 %any, label %loop, label %done
loop:
  %read = phi i8 [ 0, %entry ], [ %read.next, %latch ]
  %write = phi i8 [ 0, %entry ], [ %write.next, %latch ]
  %bits = and i8 %read, %mask
  %keep = icmp eq i8 %bits, 0
  br i1 %keep, label %test, label %latch
test:
  %ok = icmp ult i8 %write, %len
  br i1 %ok, label %store, label %fail1
store:
  call void @note(i8 %write)
  %written = add i8 %write, 1
  br label %latch
latch:
  %write.next = phi i8 [ %write, %loop ], [ %written, %store ]
  %read.next = add i8 %read, 1
  %again = icmp ne i8 %read.next, %len
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %write)
  unreachable
}

; CHECK-LABEL: @overtaking_index(
; CHECK: @fail(i8 1
define void @overtaking_index(i8 %len, i8 %mask, i8 %c) optsize {
entry:
  %any = icmp ne i8 %len, 0
  br i1 %any, label %loop, label %done
loop:
  %read = phi i8 [ 0, %entry ], [ %read.next, %latch ]
  %write = phi i8 [ 0, %entry ], [ %write.next, %latch ]
  %bits = and i8 %read, %mask
  %keep = icmp eq i8 %bits, 0
  br i1 %keep, label %test, label %latch
test:
  %ok = icmp ult i8 %write, %len
  br i1 %ok, label %store, label %fail1
store:
  call void @note(i8 %write)
  %written = add i8 %write, 2
  br label %latch
latch:
  %write.next = phi i8 [ %write, %loop ], [ %written, %store ]
  %read.next = add i8 %read, 1
  %again = icmp ne i8 %read.next, %len
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %write)
  unreachable
}

; CHECK-LABEL: @within_a_margin(
; CHECK-NOT: @fail
; CHECK: {{^}}}
define void @within_a_margin(i8 %cur, i8 %len, i8 %c) {
entry:
  %long = icmp uge i8 %len, 12
  %limit = sub i8 %len, 12
  %early = icmp ule i8 %cur, %limit
  %go = select i1 %long, i1 %early, i1 false
  br i1 %go, label %test, label %done
test:
  %end = add i8 %cur, 12
  %wraps = icmp ult i8 %end, %cur
  %beyond = icmp ugt i8 %end, %len
  %bad = or i1 %wraps, %beyond
  br i1 %bad, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %end)
  unreachable
}

; CHECK-LABEL: @beyond_a_margin(
; CHECK: @fail(i8 1
define void @beyond_a_margin(i8 %cur, i8 %len, i8 %c) {
entry:
  %long = icmp uge i8 %len, 12
  %limit = sub i8 %len, 12
  %early = icmp ule i8 %cur, %limit
  %go = select i1 %long, i1 %early, i1 false
  br i1 %go, label %test, label %done
test:
  %end = add i8 %cur, 13
  %wraps = icmp ult i8 %end, %cur
  %beyond = icmp ugt i8 %end, %len
  %bad = or i1 %wraps, %beyond
  br i1 %bad, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %end)
  unreachable
}

; CHECK-LABEL: @margin_that_wraps(
; CHECK: @fail(i8 1
define void @margin_that_wraps(i8 %cur, i8 %len, i8 %c) {
entry:
  %long = icmp uge i8 %len, 7
  %limit = sub i8 %len, 12
  %early = icmp ule i8 %cur, %limit
  %go = select i1 %long, i1 %early, i1 false
  br i1 %go, label %test, label %done
test:
  %end = add i8 %cur, 8
  %wraps = icmp ult i8 %end, %cur
  %beyond = icmp ugt i8 %end, %len
  %bad = or i1 %wraps, %beyond
  br i1 %bad, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %end)
  unreachable
}

; CHECK-LABEL: @one_part_goes(
; CHECK-NOT: %wraps
; CHECK: br i1 %beyond, label %fail1
define void @one_part_goes(i8 %at, i8 %len, i8 %c) {
entry:
  %small = icmp ult i8 %at, 128
  br i1 %small, label %test, label %done
test:
  %end = add i8 %at, 4
  %wraps = icmp ult i8 %end, %at
  %beyond = icmp ugt i8 %end, %len
  %bad = select i1 %wraps, i1 true, i1 %beyond
  br i1 %bad, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %end)
  unreachable
}

; Each part follows from the other, and only one may go.
; CHECK-LABEL: @equal_parts(
; CHECK: br i1 %second, label %done, label %fail1
define void @equal_parts(i8 %at, i8 %len, i8 %c) {
entry:
  %first = icmp ult i8 %at, %len
  %second = icmp ugt i8 %len, %at
  %ok = and i1 %first, %second
  br i1 %ok, label %done, label %fail1
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %at)
  unreachable
}

; CHECK-LABEL: @stride_meets_the_end(
; CHECK-NOT: @fail
; CHECK: {{^}}}
define void @stride_meets_the_end(i8 %count, i8 %b, i8 %c) optsize {
entry:
  %end = and i8 %count, -4
  %any = icmp ne i8 %end, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %last = add i8 %i, 3
  %ok = icmp ult i8 %last, %end
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 4
  %again = icmp ne i8 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %last)
  unreachable
}

; CHECK-LABEL: @stride_misses_the_end(
; CHECK: @fail(i8 1
define void @stride_misses_the_end(i8 %count, i8 %b, i8 %c) optsize {
entry:
  %end = and i8 %count, -4
  %any = icmp ne i8 %end, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %body ]
  %last = add i8 %i, 3
  %ok = icmp ult i8 %last, %end
  br i1 %ok, label %body, label %fail1
body:
  call void @note(i8 %i)
  %next = add i8 %i, 4
  %again = icmp ne i8 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %last)
  unreachable
}

; CHECK-LABEL: @no_overflow(
; CHECK-NOT: @fail
; CHECK: {{^}}}
define void @no_overflow(i8 %i, i8 %n, i8 %c) {
entry:
  %below = icmp slt i8 %i, %n
  br i1 %below, label %test, label %done
test:
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 1)
  %overflows = extractvalue { i8, i1 } %pair, 1
  br i1 %overflows, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; CHECK-LABEL: @overflow(
; CHECK: @fail(i8 1
define void @overflow(i8 %i, i8 %n, i8 %c) {
entry:
  %below = icmp sle i8 %i, %n
  br i1 %below, label %test, label %done
test:
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 1)
  %overflows = extractvalue { i8, i1 } %pair, 1
  br i1 %overflows, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; The flag would bound `%a`, but the sum may be poison where the select does not look at it.
; CHECK-LABEL: @poison_says_nothing(
; CHECK: @fail(i8 1
define void @poison_says_nothing(i8 %a, i8 %b, i8 %c) {
entry:
  %sum = add nuw i8 %a, 200
  %skip = icmp ugt i8 %a, 55
  %large = icmp ugt i8 %sum, %b
  %go = select i1 %skip, i1 true, i1 %large
  br i1 %go, label %test, label %done
test:
  %ok = icmp ult i8 %a, 56
  br i1 %ok, label %done, label %fail1
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %a)
  unreachable
}

; MemorySanitizer is to see the branch.
; CHECK-LABEL: @uninitialised(
; CHECK: @fail(i8 1
define void @uninitialised(i8 %i, i8 %n, i8 %c) sanitize_memory {
entry:
  %below = icmp slt i8 %i, %n
  br i1 %below, label %test, label %done
test:
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 1)
  %overflows = extractvalue { i8, i1 } %pair, 1
  br i1 %overflows, label %fail1, label %done
done:
  ret void
fail1:
  call void @fail(i8 1, i8 %i)
  unreachable
}

; A test of a bound need not end the program.
; CHECK-LABEL: @error_that_cannot_be(
; CHECK-NOT: @note
; CHECK: {{^}}}
define void @error_that_cannot_be(i8 %len, i8 %b, i8 %c) {
entry:
  %ok = icmp ne i8 %len, 0
  br i1 %ok, label %loop, label %fail1
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %next = add i8 %i, 1
  %inside = icmp ult i8 %i, %len
  br i1 %inside, label %body, label %error
body:
  %again = icmp ne i8 %next, %len
  br i1 %again, label %loop, label %done
error:
  call void @note(i8 %i)
  ret void
done:
  ret void
fail1:
  call void @fail(i8 1, i8 0)
  unreachable
}

; CHECK-LABEL: @error_that_can_be(
; CHECK: @note
define void @error_that_can_be(i8 %len, i8 %b, i8 %c) {
entry:
  %ok = icmp ne i8 %len, 0
  br i1 %ok, label %loop, label %fail1
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %next = add i8 %i, 1
  %inside = icmp ult i8 %next, %len
  br i1 %inside, label %body, label %error
body:
  %again = icmp ne i8 %next, %len
  br i1 %again, label %loop, label %done
error:
  call void @note(i8 %i)
  ret void
done:
  ret void
fail1:
  call void @fail(i8 1, i8 0)
  unreachable
}

declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
