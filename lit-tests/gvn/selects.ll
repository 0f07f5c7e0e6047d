; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; A select that one path has is copied to the other only if its condition is at hand there.

@sink = global i32 0

; CHECK-LABEL: @condition_at_hand(
; CHECK: join:
; CHECK-NEXT: [[LEAST:%.*]] = phi i32
; CHECK-NEXT: ret i32 [[LEAST]]
define i32 @condition_at_hand(i1 %c, i32 %x, i32 %y, i32 %z) {
entry:
  %less = icmp slt i32 %x, %z
  br i1 %c, label %left, label %join
left:
  %early = select i1 %less, i32 %x, i32 %y
  store volatile i32 %early, ptr @sink
  br label %join
join:
  %late = select i1 %less, i32 %x, i32 %y
  ret i32 %late
}

; CHECK-LABEL: @condition_lacking(
; CHECK: join:
; CHECK-NEXT: %again = icmp slt i32 %x, %z
; CHECK-NEXT: %late = select i1 %again, i32 %x, i32 %y
define i32 @condition_lacking(i1 %c, i32 %x, i32 %y, i32 %z) {
entry:
  br i1 %c, label %left, label %join
left:
  %less = icmp slt i32 %x, %z
  %early = select i1 %less, i32 %x, i32 %y
  store volatile i32 %early, ptr @sink
  br label %join
join:
  %again = icmp slt i32 %x, %z
  %late = select i1 %again, i32 %x, i32 %y
  ret i32 %late
}

define i32 @main() {
  %a = call i32 @condition_at_hand(i1 false, i32 1, i32 20, i32 5)
  %b = call i32 @condition_at_hand(i1 true, i32 9, i32 20, i32 5)
  %c = call i32 @condition_lacking(i1 false, i32 300, i32 0, i32 500)
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  %wrong = icmp ne i32 %sum, 321
  %status = zext i1 %wrong to i32
  ret i32 %status
}
