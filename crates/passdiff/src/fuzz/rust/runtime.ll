
@passdiff.landing = internal global [128 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define i32 @passdiff_attempt(ptr %work, ptr %call) noinline {
entry:
  %jumped = call i32 @_setjmp(ptr @passdiff.landing) returns_twice
  %is.first = icmp eq i32 %jumped, 0
  br i1 %is.first, label %run, label %panicked
run:
  call void %work(ptr %call)
  ret i32 0
panicked:
  ret i32 1
}
