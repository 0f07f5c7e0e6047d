; RUN: %opt -passes='my-checks<force>,my-versioning<force>' %s -o %t.bc
; RUN: bash -c 'lli %t.bc; test $? = 2'

; Neither arm is a slow path: whichever stays changes `@g`.

@g = global i32 0

define void @a() noinline {
  %v = load i32, ptr @g
  %w = add i32 %v, 1
  store i32 %w, ptr @g
  ret void
}

define void @b() noinline {
  %v = load i32, ptr @g
  %w = sub i32 %v, 1
  store i32 %w, ptr @g
  ret void
}

define i32 @f(i32 %n, i32 %limit) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %v = load i32, ptr @g
  %c = icmp slt i32 %v, %limit
  br i1 %c, label %up, label %down
up:
  call void @a()
  br label %latch
down:
  call void @b()
  br label %latch
latch:
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr @g
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @f(i32 20, i32 2)
  ret i32 %r
}
