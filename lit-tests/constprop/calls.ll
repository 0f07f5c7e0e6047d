; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: %if llvm22 %{ opt -passes=sccp -S %s | FileCheck %s %}

; Calls whose value is known, and what else they do. For ranges, see newer-flags.ll.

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
; CHECK: define nonnull ptr @returns_non_null(
define ptr @returns_non_null(ptr nonnull %p) {
  ret ptr %p
}
