; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; The comparison would be true by the flag of %a, but what it compares may be %b.
;
; CHECK-NOT: nsw
; CHECK: icmp sgt

define i1 @f(i1 %c, i8 %x) {
  %a = add nsw i8 %x, 1
  %b = add i8 %x, 1
  %s = select i1 %c, i8 %a, i8 %b
  %r = icmp sgt i8 %s, %x
  ret i1 %r
}
