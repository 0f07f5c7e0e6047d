; RUN: %opt -passes='my-loop-split<force>' -S %s | FileCheck %s

; The second loop's threshold may be undef and comes from the first, so each part of that freezes it.

; CHECK: a.1:
; CHECK: freeze i4
; CHECK: a.done1:
; CHECK: a.2:
; CHECK: freeze i4 %v.2
; CHECK: b.2:
define i4 @f(ptr noundef %p, i4 noundef %k, i4 %u) {
entry:
  br label %a
a:
  %i = phi i4 [ 0, %entry ], [ %in, %a ]
  %c = icmp ult i4 %i, %k
  %s = select i1 %c, i4 0, i4 1
  %v = xor i4 %u, %s
  %in = add i4 %i, 1
  %ga = icmp ult i4 %in, 2
  br i1 %ga, label %a, label %mid
mid:
  br label %b
b:
  %j = phi i4 [ 0, %mid ], [ %jn, %b ]
  %m = call i4 @llvm.umin.i4(i4 %j, i4 %v)
  %jn = add i4 %j, 1
  %gb = icmp ult i4 %jn, 2
  br i1 %gb, label %b, label %exit
exit:
  ret i4 %m
}
