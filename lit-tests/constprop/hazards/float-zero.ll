; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-constprop %s | lli
; RUN: opt -passes=sccp %s | lli

; Plus and minus zero are two constants, a value equal to zero may be either, and a
; product with zero takes the sign of the other factor.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i32 @merged(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %z = phi float [ -0.0, %side ], [ 0.0, %entry ]
  %bits = bitcast float %z to i32
  ret i32 %bits
}

define i32 @compared(float %x) {
entry:
  %is.zero = fcmp oeq float %x, 0.0
  br i1 %is.zero, label %zero, label %other
zero:
  %bits = bitcast float %x to i32
  ret i32 %bits
other:
  ret i32 1
}

define i32 @product(float %y) {
  %p = fmul float %y, 0.0
  %bits = bitcast float %p to i32
  ret i32 %bits
}

define i32 @main() {
  %got0 = call i32 @merged(i1 true)
  %bad0 = icmp ne i32 %got0, -2147483648
  %got1 = call i32 @merged(i1 false)
  %bad1 = icmp ne i32 %got1, 0
  %any1 = or i1 %bad0, %bad1
  %got2 = call i32 @compared(float -0.0)
  %bad2 = icmp ne i32 %got2, -2147483648
  %any2 = or i1 %any1, %bad2
  %got3 = call i32 @product(float -3.0)
  %bad3 = icmp ne i32 %got3, -2147483648
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
