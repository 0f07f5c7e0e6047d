; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; A constant made from %a would keep its `inbounds`, which %b lacks.
;
; CHECK-NOT: inbounds
; CHECK: ret <2 x ptr>

@g = global i32 0

define <2 x ptr> @f(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %i = phi <2 x i64> [<i64 100, i64 0>, %left], [<i64 200, i64 0>, %entry]
  %a = getelementptr inbounds i8, ptr @g, <2 x i64> %i
  br i1 %d, label %x, label %y
x:
  ret <2 x ptr> %a
y:
  %b = getelementptr i8, ptr @g, <2 x i64> %i
  ret <2 x ptr> %b
}
