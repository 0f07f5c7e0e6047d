; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A phi that takes the place of a load must be poison no more often than the load.
;
; CHECK: phi float
; CHECK-NOT: load

define float @f(i1 %c, float %x, float %y, ptr %p) {
entry:
  br i1 %c, label %left, label %other
left:
  store float %x, ptr %p
  br label %join
other:
  store float %y, ptr %p
  br label %join
join:
  %a = phi nnan float [%x, %left], [%y, %other]
  %b = load float, ptr %p
  ret float %b
}
