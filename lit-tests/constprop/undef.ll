; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: opt -passes=sccp -S %s | FileCheck %s
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli

; `undef` may be taken for a constant, but it lies in no range.

; CHECK-LABEL: @set_or_unset(
; CHECK: ret i32 1
define i32 @set_or_unset(i1 %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ undef, %entry ], [ %new, %loop ]
  %new = select i1 %c, i32 1, i32 %old
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %new
}

; CHECK-LABEL: @mask_of_undef_stays(
; CHECK: and i32 %merged, 255
define i32 @mask_of_undef_stays(i1 %c, i8 %byte) {
entry:
  %x = zext i8 %byte to i32
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %merged = phi i32 [ %x, %entry ], [ undef, %other ]
  %result = and i32 %merged, 255
  ret i32 %result
}

; The range holds only if the value is not poison, and a frozen poison is anything.
; CHECK-LABEL: @frozen_range_stays(
; CHECK: icmp ult i32 %frozen, 16
define i1 @frozen_range_stays(i32 %x) {
  %low = and i32 %x, 15
  %frozen = freeze i32 %low
  %result = icmp ult i32 %frozen, 16
  ret i1 %result
}

define i32 @main() {
  %got1 = call i32 @set_or_unset(i1 true, i32 3)
  %bad1 = icmp ne i32 %got1, 1
  %got2 = call i32 @mask_of_undef_stays(i1 false, i8 200)
  %bad2 = icmp ne i32 %got2, 200
  %any2 = or i1 %bad1, %bad2
  %got3 = call i1 @frozen_range_stays(i32 -1)
  %bad3 = icmp ne i1 %got3, true
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
