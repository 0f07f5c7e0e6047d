; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; An access too wide for its object, on a path that never runs, may not make the
; pass overlook a store on the path that does run.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i16 @f(i1 %wide, i1 %skip, i64 %index, i16 %x) {
entry:
  %slot = alloca i16
  store i16 5, ptr %slot
  br i1 %wide, label %oversized, label %middle
oversized:
  %big = load i32, ptr %slot, align 2
  store i32 %big, ptr %slot, align 2
  br label %middle
middle:
  br i1 %skip, label %done, label %update
update:
  %at = getelementptr i16, ptr %slot, i64 %index
  store i16 %x, ptr %at
  br label %done
done:
  %v = load i16, ptr %slot
  ret i16 %v
}

define i32 @main() {
  %got0 = call i16 @f(i1 false, i1 true, i64 0, i16 90)
  %bad0 = icmp ne i16 %got0, 5
  %got1 = call i16 @f(i1 false, i1 false, i64 0, i16 90)
  %bad1 = icmp ne i16 %got1, 90
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
