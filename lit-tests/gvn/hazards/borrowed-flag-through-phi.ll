; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; The comparison would be true by the flag of %a, but what it compares may be %b.
;
; CHECK-NOT: nsw
; CHECK: icmp sgt

define i1 @f(i8 %x) {
entry:
  %a = add nsw i8 %x, 1
  %b = add i8 %x, 1
  %c = icmp eq i8 %b, -128
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %s = phi i8 [-128, %entry], [%a, %other]
  %r = icmp sgt i8 %s, %x
  ret i1 %r
}
