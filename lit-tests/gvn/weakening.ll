; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A survivor has no more flags, attributes or metadata than the value that it stands in for, at any depth.

declare void @use(i32)
declare void @decide(i1)

; CHECK-LABEL: @what_both_have(
; CHECK-NEXT: %a = add nsw i32
define i32 @what_both_have(i32 %x, i32 %y) {
  %a = add nuw nsw i32 %x, %y
  call void @use(i32 %a)
  %b = add nsw i32 %x, %y
  ret i32 %b
}

; Neither stands in for the other.
; CHECK-LABEL: @siblings(
; CHECK: add nsw
define i32 @siblings(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %a = add nsw i32 %x, 1
  ret i32 %a
right:
  %b = add i32 %x, 1
  ret i32 %b
}

; The first comparison is true by its operand's flag. The second may not borrow that.
; CHECK-LABEL: @simplified_by_its_own_flags(
; CHECK: call void @decide(i1 true)
; CHECK: icmp sgt
define i1 @simplified_by_its_own_flags(i32 %x) {
  %a = add nsw i32 %x, 1
  %first = icmp sgt i32 %a, %x
  call void @decide(i1 %first)
  %b = add i32 %x, 1
  %second = icmp sgt i32 %b, %x
  ret i1 %second
}

; The last sum takes the phi that was planned for the first, and so reaches the one on the left.
; CHECK-LABEL: @through_a_phi(
; CHECK-NOT: nsw
; CHECK: phi i32
; CHECK-NOT: {{add|mul}}
; CHECK: ret i32
define i32 @through_a_phi(i1 %c, i1 %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = add nsw i32 %x, %y
  call void @use(i32 %l)
  br label %join
right:
  %r = add nsw i32 %x, %y
  call void @use(i32 %r)
  br label %join
join:
  br i1 %d, label %strict, label %lax
strict:
  %s = add nsw i32 %x, %y
  ret i32 %s
lax:
  %t = add i32 %x, %y
  ret i32 %t
}

; The way there overflows, though the way back is short.
; CHECK-LABEL: @built_differently(
; CHECK-NOT: nsw
; CHECK: ret i32 %back
define i32 @built_differently(i32 %x) {
  %there = add nsw i32 %x, 1000
  %back = add nsw i32 %there, -999
  call void @use(i32 %back)
  %direct = add i32 %x, 1
  ret i32 %direct
}

; CHECK-LABEL: @twin_counters(
; CHECK-NOT: nsw
; CHECK: ret i32 %i.next
define i32 @twin_counters(i32 %start, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ %start, %entry ], [ %j.next, %loop ]
  %i.next = add nsw i32 %i, 1
  %j.next = add i32 %j, 1
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %done
done:
  ret i32 %j.next
}

; Freezes on different paths may choose differently, and so may one after them.
; CHECK-LABEL: @freezes(
; CHECK: join:
; CHECK-NEXT: %later = freeze i32 %x
; CHECK-NEXT: %r = mul i32 %later, %later
define i32 @freezes(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %early = freeze i32 %x
  %square = mul i32 %early, %early
  call void @use(i32 %square)
  br label %join
join:
  %later = freeze i32 %x
  %again = freeze i32 %x
  %r = mul i32 %later, %again
  ret i32 %r
}
