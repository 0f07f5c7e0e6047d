; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; The comparison would be true by the flag of %a, but what it compares may be %b.
;
; CHECK-NOT: nsw
; CHECK: icmp sgt

define i1 @f(ptr %p, i8 %x) {
  %a = add nsw i8 %x, 1
  store i8 %a, ptr %p
  %b = add i8 %x, 1
  store i8 %b, ptr %p
  %v = load i8, ptr %p
  %r = icmp sgt i8 %v, %x
  ret i1 %r
}
