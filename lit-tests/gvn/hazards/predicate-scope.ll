; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; An equality holds only below the edge that proves it: not in a block with another
; way in, not for two cases that share a target, not on the false side of an "and".

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @shared_target(i32 %x, i1 %c) {
entry:
  %is4 = icmp eq i32 %x, 4
  br i1 %is4, label %join, label %other
other:
  br i1 %c, label %join, label %out
join:
  %r = mul i32 %x, 10
  ret i32 %r
out:
  ret i32 0
}

define i32 @two_cases(i32 %x) {
entry:
  switch i32 %x, label %out [ i32 2, label %hit
                              i32 9, label %hit ]
hit:
  %r = add i32 %x, 100
  ret i32 %r
out:
  ret i32 0
}

define i32 @failed_and(i32 %x, i32 %y) {
entry:
  %x.set = icmp ne i32 %x, 0
  %y.set = icmp ne i32 %y, 0
  %both = and i1 %x.set, %y.set
  br i1 %both, label %out, label %some.clear
some.clear:
  %r = or i32 %x, %y
  ret i32 %r
out:
  ret i32 -1
}

define i32 @main() {
  %got0 = call i32 @shared_target(i32 4, i1 false)
  %bad0 = icmp ne i32 %got0, 40
  %got1 = call i32 @shared_target(i32 6, i1 true)
  %bad1 = icmp ne i32 %got1, 60
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @two_cases(i32 2)
  %bad2 = icmp ne i32 %got2, 102
  %any2 = or i1 %any1, %bad2
  %got3 = call i32 @two_cases(i32 9)
  %bad3 = icmp ne i32 %got3, 109
  %any3 = or i1 %any2, %bad3
  %got4 = call i32 @failed_and(i32 5, i32 0)
  %bad4 = icmp ne i32 %got4, 5
  %any4 = or i1 %any3, %bad4
  %got5 = call i32 @failed_and(i32 0, i32 8)
  %bad5 = icmp ne i32 %got5, 8
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
