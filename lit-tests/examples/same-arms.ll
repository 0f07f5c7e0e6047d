; RUN: opt -load-pass-plugin=%same-arms -passes=same-arms -S %s | FileCheck %s
; RUN: opt -load-pass-plugin=%same-arms -passes=same-arms %s | lli

; CHECK-LABEL: @same(
; CHECK-NEXT: ret i32 %x
define i32 @same(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 %x
  ret i32 %r
}

; CHECK-LABEL: @different(
; CHECK-NEXT: select
define i32 @different(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

; Unreachable code may use itself.
; CHECK-LABEL: @circular(
; CHECK-NOT: select
; CHECK: ret i32 poison
define i32 @circular(i1 %c) {
  ret i32 0
dead:
  %r = select i1 %c, i32 %r, i32 %r
  ret i32 %r
}

define i32 @main() {
  %seven = call i32 @same(i1 true, i32 7)
  %other = call i32 @different(i1 true, i32 7)
  %zero = sub i32 %seven, %other
  ret i32 %zero
}
