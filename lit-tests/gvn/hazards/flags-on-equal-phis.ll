; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; Phis have flags too.
;
; CHECK: phi float

define float @f(i1 %c, float %x, float %y) {
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %a = phi nnan float [%x, %entry], [%y, %other]
  %b = phi float [%x, %entry], [%y, %other]
  ret float %b
}
