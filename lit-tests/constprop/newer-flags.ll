; REQUIRES: since-llvm19
; RUN: %opt -passes=my-constprop -S %s | FileCheck %s
; RUN: %if llvm22 %{ opt -passes=sccp -S %s | FileCheck %s %}

; What LLVM 18 lacks: the attribute `range`, and flags on `trunc` and `uitofp`.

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

; CHECK-LABEL: @annotated(
; CHECK-NEXT: ret i1 true
define i1 @annotated(i32 range(i32 0, 10) %x) {
  %result = icmp ult i32 %x, 10
  ret i1 %result
}

; CHECK-LABEL: @flags(
; CHECK: trunc nuw i8 %low to i6
; CHECK: uitofp nneg i8 %low
define double @flags(i8 %x, ptr %p) {
  %low = and i8 %x, 63
  %narrow = trunc i8 %low to i6
  store i6 %narrow, ptr %p
  %float = sitofp i8 %low to double
  ret double %float
}

; Callers learn what is returned.
; CHECK: define range(i32 0, 16) i32 @returns_a_range(
define i32 @returns_a_range(i32 %x) {
  %low = and i32 %x, 15
  ret i32 %low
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
