; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; The call may be what makes the address valid.
;
; CHECK: call void @map
; CHECK-NEXT: load

declare void @map(ptr) nounwind willreturn

define i32 @f(ptr %p, i1 %c) {
entry:
  br i1 %c, label %left, label %other
left:
  %a = load i32, ptr %p, !invariant.load !{}
  br label %join
other:
  br label %join
join:
  call void @map(ptr %p)
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
}
