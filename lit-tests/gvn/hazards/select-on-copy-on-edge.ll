; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; On the left the condition is loaded on the split edge, so no select can come before that.
;
; CHECK: %v = load

define i32 @f(i1 %z, i1 %c, i1 %d, ptr noalias %p, ptr noalias %q, ptr noalias %b) {
entry:
  br i1 %c, label %left, label %other
left:
  store i32 1, ptr %p
  store i32 2, ptr %q
  br i1 %d, label %join, label %x
other:
  store i32 3, ptr %p
  store i32 4, ptr %q
  store i1 %d, ptr %b
  br label %join
join:
  %k = load i1, ptr %b
  br i1 %z, label %use, label %no
no:
  ret i32 9
use:
  %s = select i1 %k, ptr %p, ptr %q
  %v = load i32, ptr %s
  ret i32 %v
x:
  ret i32 0
}
