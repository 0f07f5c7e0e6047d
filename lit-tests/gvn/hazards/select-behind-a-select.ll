; RUN: %opt -passes=my-newgvn-pre -S %s | FileCheck %s

; If %d is false the last load does not depend on %c, which may be poison.

; CHECK-NOT: select i1 %c, i32
; CHECK: %v = load
define i32 @f(ptr %a, i1 %c, i1 %d, i1 %b, i64 %i, i64 %j, i64 %k) {
entry:
  br i1 %b, label %l, label %m
l:
  %si = select i1 %d, i64 %i, i64 %k
  %sj = select i1 %d, i64 %j, i64 %k
  %pi = getelementptr i32, ptr %a, i64 %si
  %pj = getelementptr i32, ptr %a, i64 %sj
  %vi = load i32, ptr %pi
  %vj = load i32, ptr %pj
  %w = add i32 %vi, %vj
  %s = select i1 %c, i64 %i, i64 %j
  br label %m
m:
  %q = phi i64 [%s, %l], [0, %entry]
  %u = phi i32 [%w, %l], [0, %entry]
  %s2 = select i1 %d, i64 %q, i64 %k
  %p = getelementptr i32, ptr %a, i64 %s2
  %v = load i32, ptr %p
  %res = add i32 %v, %u
  ret i32 %res
}
