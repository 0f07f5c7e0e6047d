; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A pointer with the address of a constant may be the end of the object before it.
;
; CHECK: load i32

@k = constant i32 5

define i32 @f(ptr %end) {
  %c = icmp eq ptr %end, @k
  br i1 %c, label %left, label %other
left:
  %q = getelementptr i8, ptr %end, i64 -4
  %v = load i32, ptr %q
  ret i32 %v
other:
  ret i32 0
}
