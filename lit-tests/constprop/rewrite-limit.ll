; RUN: %opt -passes=my-constprop -my-rewrite-limit=0 -S %s | FileCheck %s --check-prefix=NONE
; RUN: %opt -passes=my-constprop -my-rewrite-limit=1 -S %s | FileCheck %s --check-prefix=FIRST

; The branch folds only because 5 is chosen for `undef`, so that choice comes first.

; NONE: phi i32 [ undef
; NONE: br i1 %is_five
; FIRST-NOT: {{undef|freeze}}
; FIRST: br i1 %is_five
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %merged = phi i32 [ undef, %entry ], [ 5, %set ]
  %fixed = freeze i32 %merged
  %is_five = icmp eq i32 %fixed, 5
  br i1 %is_five, label %yes, label %no
yes:
  ret i32 %fixed
no:
  ret i32 5
}
