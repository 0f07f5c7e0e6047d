; REQUIRES: since-llvm19
; RUN: %opt -passes=my-newgvn-pre %s | lli

; %s1 leads %s2, but only its arm says that the truncation loses nothing. The last load reads
; element 0, and not element 256.

@A = global [2 x i32] [i32 10, i32 20]
define i32 @f(ptr %a, i1 %c, i1 %b, i64 %x, i8 %j) {
entry:
  %t1 = trunc nuw i64 %x to i8
  %s1 = select i1 %c, i8 %t1, i8 %j
  br i1 %b, label %l, label %r
l:
  %px = getelementptr i32, ptr %a, i64 %x
  %vx = load i32, ptr %px
  %ej = zext i8 %j to i64
  %pj = getelementptr i32, ptr %a, i64 %ej
  %vj = load i32, ptr %pj
  %w = and i32 %vx, %vj
  br label %m
r:
  %z = zext i8 %s1 to i32
  br label %m
m:
  %k = phi i32 [%w, %l], [%z, %r]
  %base = phi ptr [%a, %l], [@A, %r]
  %t2 = trunc i64 %x to i8
  %s2 = select i1 %c, i8 %t2, i8 %j
  %e = zext i8 %s2 to i64
  %p = getelementptr i32, ptr %base, i64 %e
  %v = load i32, ptr %p
  %res = add i32 %v, %k
  ret i32 %res
}
@B = global [257 x i32] zeroinitializer
define i32 @main() {
  store i32 7, ptr getelementptr (i32, ptr @B, i64 256)
  %r = call i32 @f(ptr @B, i1 true, i1 true, i64 256, i8 1)
  ret i32 %r
}
