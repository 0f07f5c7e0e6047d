; REQUIRES: x86-64
; RUN: lli %s
; RUN: %opt -passes=my-newgvn-pre %s | lli

; Plus and minus zero compare equal but are different values, both as the operands
; of a comparison that held and as constants in an expression.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i64 @against_value(double %x, double %y) {
entry:
  %same = fcmp oeq double %x, %y
  br i1 %same, label %equal, label %other
equal:
  %x.bits = bitcast double %x to i64
  %y.bits = bitcast double %y to i64
  %r = xor i64 %x.bits, %y.bits
  ret i64 %r
other:
  ret i64 1
}

define i64 @against_zero(double %z) {
entry:
  %nonzero = fcmp une double %z, 0.0
  br i1 %nonzero, label %other, label %zero
zero:
  %bits = bitcast double %z to i64
  ret i64 %bits
other:
  ret i64 1
}

define i64 @constants(double %x) {
  %plus = fmul double %x, 0.0
  %minus = fmul double %x, -0.0
  %plus.bits = bitcast double %plus to i64
  %minus.bits = bitcast double %minus to i64
  %r = xor i64 %plus.bits, %minus.bits
  ret i64 %r
}

define i32 @main() {
  %got0 = call i64 @against_value(double 0.0, double -0.0)
  %bad0 = icmp ne i64 %got0, -9223372036854775808
  %got1 = call i64 @against_zero(double -0.0)
  %bad1 = icmp ne i64 %got1, -9223372036854775808
  %any1 = or i1 %bad0, %bad1
  %got2 = call i64 @constants(double 2.0)
  %bad2 = icmp ne i64 %got2, -9223372036854775808
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
