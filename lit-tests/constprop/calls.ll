; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: opt -passes=sccp -S %s | FileCheck %s

; Calls whose value is known, and what else they do.

declare range(i32 4, 5) i32 @always_four()

; CHECK-LABEL: @effect_stays(
; CHECK-NEXT: call {{.*}} @always_four()
; CHECK-NEXT: ret i32 4
define i32 @effect_stays() {
  %result = call i32 @always_four()
  ret i32 %result
}

; CHECK-LABEL: @must_tail(
; CHECK: ret i32 %result
define i32 @must_tail() {
  %result = musttail call i32 @always_four()
  ret i32 %result
}

; A third is inexact, so its value depends on the rounding mode. A half does not.
; CHECK-LABEL: @strict(
; CHECK: @llvm.experimental.constrained.fadd.f64(double 5.000000e-01, double %third
define double @strict() strictfp {
  %half = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 2.0,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %third = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %sum = call double @llvm.experimental.constrained.fadd.f64(double %half, double %third,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %sum
}

; Callers learn what is returned.
; CHECK: define range(i32 0, 16) i32 @returns_a_range(
define i32 @returns_a_range(i32 %x) {
  %low = and i32 %x, 15
  ret i32 %low
}

; CHECK: define nonnull ptr @returns_non_null(
define ptr @returns_non_null(ptr nonnull %p) {
  ret ptr %p
}

; The linker may choose another body.
; CHECK: define linkonce_odr i32 @replaceable(
define linkonce_odr i32 @replaceable(i32 %x) {
  %low = and i32 %x, 15
  ret i32 %low
}

; A range would turn `undef` into poison.
; CHECK: define i32 @may_return_undef(
define i32 @may_return_undef(i1 %c) {
entry:
  br i1 %c, label %one, label %other
one:
  ret i32 1
other:
  ret i32 undef
}
