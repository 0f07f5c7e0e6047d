; RUN: %opt -passes=my-newgvn-pre -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: lli %s
; RUN: lli %t

; What is done for a whole expression in a loop, and not for one instruction.

@bytes = global [8 x i8] c"\03\01\04\01\05\09\02\06"

; The two rare paths each get a copy.
; CHECK-LABEL: @two_cold_arms(
; CHECK: one:
; CHECK: lshr
; CHECK: two:
; CHECK: lshr
; CHECK: join:
; CHECK-NOT: lshr
; CHECK: exit:
define i32 @two_cold_arms() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %more, %join ]
  switch i32 %i, label %common [ i32 1, label %one
                                 i32 2, label %two ], !prof !{!"branch_weights", i32 98, i32 1, i32 1}
common:
  %a1 = mul i32 %i, %i
  %a2 = xor i32 %a1, 5
  %a3 = lshr i32 %a2, 1
  br label %join
one:
  br label %join
two:
  br label %join
join:
  %part = phi i32 [ %a3, %common ], [ 100, %one ], [ 200, %two ]
  %b1 = mul i32 %i, %i
  %b2 = xor i32 %b1, 5
  %b3 = lshr i32 %b2, 1
  %both = add i32 %part, %b3
  %more = add i32 %sum, %both
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; Two copies would spare next to nothing.
; CHECK-LABEL: @two_hot_arms(
; CHECK: join:
; CHECK: %b3 = lshr
define i32 @two_hot_arms() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %more, %join ]
  switch i32 %i, label %common [ i32 1, label %one
                                 i32 2, label %two ], !prof !{!"branch_weights", i32 2, i32 49, i32 49}
common:
  %a1 = mul i32 %i, %i
  %a2 = xor i32 %a1, 5
  %a3 = lshr i32 %a2, 1
  br label %join
one:
  br label %join
two:
  br label %join
join:
  %part = phi i32 [ %a3, %common ], [ 100, %one ], [ 200, %two ]
  %b1 = mul i32 %i, %i
  %b2 = xor i32 %b1, 5
  %b3 = lshr i32 %b2, 1
  %both = add i32 %part, %b3
  %more = add i32 %sum, %both
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; The step is computed before the loop and where its input changes.
; CHECK-LABEL: @rarely_changed(
; CHECK: udiv
; CHECK: loop:
; CHECK-NOT: udiv
; CHECK: change:
; CHECK: udiv
define i32 @rarely_changed(i32 %first, i32 %base) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %q = phi i32 [ %first, %entry ], [ %q.next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %s1 = udiv i32 %q, 3
  %s2 = add i32 %s1, 10
  %step = shl i32 %s2, 1
  %more = add i32 %sum, %step
  %is.new = icmp eq i32 %i, 3
  br i1 %is.new, label %change, label %latch
change:
  %fresh = sub i32 %base, %i
  br label %latch
latch:
  %q.next = phi i32 [ %q, %loop ], [ %fresh, %change ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 6
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; The last trip sets the divisor to zero, and the loop ends before it divides.
; CHECK-LABEL: @may_trap_after_the_last_trip(
; CHECK: loop:
; CHECK: udiv i32 60, %q
define i32 @may_trap_after_the_last_trip(i32 %first, i32 %base) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %q = phi i32 [ %first, %entry ], [ %q.next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %s1 = udiv i32 60, %q
  %s2 = add i32 %s1, 10
  %step = shl i32 %s2, 1
  %more = add i32 %sum, %step
  %is.new = icmp eq i32 %i, 3
  br i1 %is.new, label %change, label %latch
change:
  %fresh = sub i32 %base, %i
  br label %latch
latch:
  %q.next = phi i32 [ %q, %loop ], [ %fresh, %change ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

; Each trip finds the weight of its own byte computed by the last.
; CHECK-LABEL: @carried(
; CHECK: loop:
; CHECK: mul
; CHECK-NOT: mul
; CHECK: exit:
define i32 @carried(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = add i64 %i, 1
  %here.at = getelementptr i8, ptr %p, i64 %i
  %here = load i8, ptr %here.at
  %h1 = zext i8 %here to i32
  %h2 = mul i32 %h1, 77
  %h3 = lshr i32 %h2, 4
  %right.at = getelementptr i8, ptr %p, i64 %next
  %right = load i8, ptr %right.at
  %r1 = zext i8 %right to i32
  %r2 = mul i32 %r1, 77
  %r3 = lshr i32 %r2, 4
  %difference = sub i32 %r3, %h3
  %more = add i32 %sum, %difference
  %again = icmp ult i64 %next, 7
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %more
}

define i32 @main() {
  %got1 = call i32 @two_cold_arms()
  %bad1 = icmp ne i32 %got1, 318
  %got2 = call i32 @two_hot_arms()
  %bad2 = icmp ne i32 %got2, 318
  %any2 = or i1 %bad1, %bad2
  %got3 = call i32 @rarely_changed(i32 9, i32 3)
  %bad3 = icmp ne i32 %got3, 144
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @may_trap_after_the_last_trip(i32 6, i32 3)
  %bad4 = icmp ne i32 %got4, 160
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @carried(ptr @bytes)
  %bad5 = icmp ne i32 %got5, 14
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
