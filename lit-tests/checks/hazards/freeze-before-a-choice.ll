; RUN: %opt -passes='my-checks<force>,my-versioning<force>' -S %s | FileCheck %s

; A trip that began again in a second loop could freeze `%x` to another value.
; CHECK: freeze i1
; CHECK-NOT: freeze i1

define i1 @f(i1 %x, i8 %n) {
entry:
  br label %loop
loop:
  %flag = phi i1 [true, %entry], [%next, %latch]
  %z = freeze i1 %x
  %nz = xor i1 %z, true
  %c = and i1 %flag, %nz
  br i1 %c, label %first, label %second
first:
  br label %latch
second:
  br label %latch
latch:
  %next = phi i1 [true, %first], [false, %second]
  %r = phi i1 [true, %first], [%z, %second]
  %more = icmp eq i8 %n, 0
  br i1 %more, label %loop, label %done
done:
  %s = xor i1 %flag, true
  %t = or i1 %s, %r
  ret i1 %t
}
