; RUN: %opt -passes=my-constprop -my-debug=my-constprop -my-stats -pass-remarks=my-constprop \
; RUN:   -disable-output %s 2>&1 | FileCheck %s

; CHECK: my-constprop: @f: %low is 0..=15
; CHECK: my-constprop: @f: %large is 0
; CHECK: my-constprop: @f: fold br i1 %large
; CHECK: remark: {{.*}} folded a branch whose condition is 0
; CHECK: my-stats: my-constprop: blocks removed: 1
; CHECK: my-stats: my-constprop: branches folded: 1
define i32 @f(i32 %x) {
entry:
  %low = and i32 %x, 15
  %large = icmp ugt i32 %low, 15
  br i1 %large, label %never, label %exit
never:
  ret i32 0
exit:
  ret i32 %low
}
