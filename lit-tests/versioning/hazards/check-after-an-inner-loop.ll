; RUN: %opt -passes='my-versioning<force>' %s -o %t.bc
; RUN: bash -c 'lli %t.bc; test $? = 3'

; The check sees the value of the inner loop's last trip, though that loop's exit comes before it.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
@msg = constant [13 x i8] c"check failed\00"
@ok = constant [11 x i8] c"no failure\00"
declare i32 @puts(ptr)
declare void @exit(i32) noreturn
define void @fail() noreturn nounwind cold noinline {
  call i32 @puts(ptr @msg)
  call void @exit(i32 3)
  unreachable
}
define void @f(ptr %s, ptr %p, i64 %n, i64 %m, i64 %len) noinline {
entry:
  br label %outer
outer:
  %i = phi i64 [0, %entry], [%next, %latch]
  %v = load i32, ptr %s
  br label %inner
inner:
  %j = phi i64 [0, %outer], [%j1, %inner]
  %j1 = add i64 %j, 1
  %again = icmp ult i64 %j1, %m
  br i1 %again, label %inner, label %after
after:
  %fits = icmp ult i64 %j1, %len
  br i1 %fits, label %latch, label %bad
latch:
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %outer, label %done
done:
  ret void
bad:
  call void @fail()
  unreachable
}
@s = global i32 0
@p = global [64 x i32] zeroinitializer
define i32 @main() {
  call void @f(ptr @s, ptr @p, i64 40, i64 5, i64 5)
  call i32 @puts(ptr @ok)
  ret i32 0
}
