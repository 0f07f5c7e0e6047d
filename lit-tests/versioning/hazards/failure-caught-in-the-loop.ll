; RUN: %opt -passes='my-checks<force>,my-versioning<force>' %s -o %t.bc
; RUN: clang++ -w %t.bc -o %t
; RUN: bash -c '%t; test $? = 5'

; The check fails in every trip, and the loop goes on all the same.

declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_allocate_exception(i64)
declare i32 @__gxx_personality_v0(...)

@_ZTIi = external constant ptr

define void @fail() noreturn noinline {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @f(i64 %k, i64 %len, i32 %n) noinline personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %ok = icmp ult i64 %k, %len
  br i1 %ok, label %latch, label %bad
bad:
  invoke void @fail() to label %never unwind label %catch
never:
  unreachable
catch:
  %p = landingpad {ptr, i32} catch ptr null
  br label %latch
latch:
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i1
}

define i32 @main() {
  %r = call i32 @f(i64 9, i64 3, i32 5)
  ret i32 %r
}
