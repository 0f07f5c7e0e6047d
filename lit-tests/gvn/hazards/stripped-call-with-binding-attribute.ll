; REQUIRES: since-llvm19
; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; The long sum stands in for the short one, so the call under it loses its range. The call on the
; left stands in for that call and must lose it too, though `zeroext` can never be dropped.
;
; CHECK-LABEL: define i8 @f(
; CHECK-NOT: range
; CHECK: call zeroext i8 @pure
; CHECK-NOT: range
; CHECK: ret i8 %long

declare zeroext i8 @pure(i8) nounwind willreturn memory(none)
declare void @use(i8)

define i8 @f(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %a = call zeroext range(i8 0, 9) i8 @pure(i8 %x)
  call void @use(i8 %a)
  br label %join
join:
  %b = call zeroext range(i8 0, 9) i8 @pure(i8 %x)
  %b1 = add i8 %b, 1
  %b2 = add i8 %b1, 1
  %b3 = add i8 %b2, 1
  %b4 = add i8 %b3, 1
  %b5 = add i8 %b4, 1
  %b6 = add i8 %b5, 1
  %b7 = add i8 %b6, 1
  %long = add i8 %b7, 1
  %short = add i8 %b, 8
  ret i8 %short
}
