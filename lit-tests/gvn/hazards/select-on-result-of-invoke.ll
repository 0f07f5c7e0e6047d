; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; On the left the condition exists only after the terminator, so no select can come before that.
;
; CHECK: %v = load

declare i1 @h() memory(none)
declare i32 @pers(...)

define i32 @f(i1 %z, i1 %c, i1 %d, ptr noalias %p, ptr noalias %q) personality ptr @pers {
entry:
  br i1 %c, label %left, label %other
left:
  store i32 1, ptr %p
  store i32 2, ptr %q
  %i = invoke i1 @h() to label %join unwind label %pad
other:
  store i32 3, ptr %p
  store i32 4, ptr %q
  br label %join
join:
  %k = phi i1 [%i, %left], [%d, %other]
  br i1 %z, label %use, label %no
no:
  ret i32 9
use:
  %s = select i1 %k, ptr %p, ptr %q
  %v = load i32, ptr %s
  ret i32 %v
pad:
  %lp = landingpad {ptr, i32} cleanup
  ret i32 0
}
